title: A list of fourteen env vars with many repeated names is changed
appliers: [kubectl, helm3]
