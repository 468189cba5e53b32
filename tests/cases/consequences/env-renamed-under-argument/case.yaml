title: An env var is renamed, so an argument keeps the literal text $(HOST)
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
