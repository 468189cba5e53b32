title: A ConfigMap key is renamed, and a volume still lists the old key
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
