title: A resource cannot use a version in the update that adds it
appliers: [kubectl, helm3]
