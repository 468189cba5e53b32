title: A ConfigMap that is mounted with a subPath changes, and the running pods never see it
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
