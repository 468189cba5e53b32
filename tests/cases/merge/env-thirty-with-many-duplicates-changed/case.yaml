title: A list of thirty env vars with many repeated names is changed
appliers: [kubectl, helm3]
