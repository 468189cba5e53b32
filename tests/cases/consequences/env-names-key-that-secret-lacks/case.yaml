title: A new env var names a key that the declared Secret does not have
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
