title: A list of fourteen env vars with many repeated names is trimmed
appliers: [kubectl, helm3]
