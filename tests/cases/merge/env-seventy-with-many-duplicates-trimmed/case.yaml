title: A list of seventy env vars with many repeated names is trimmed
appliers: [kubectl, helm3]
