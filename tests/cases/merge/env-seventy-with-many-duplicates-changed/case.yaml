title: A list of seventy env vars with many repeated names is changed
appliers: [kubectl, helm3]
