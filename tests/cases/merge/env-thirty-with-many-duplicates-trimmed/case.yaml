title: A list of thirty env vars with many repeated names is trimmed
appliers: [kubectl, helm3]
