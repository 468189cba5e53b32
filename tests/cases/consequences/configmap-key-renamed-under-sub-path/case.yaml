title: A ConfigMap key is renamed, and a mount still has the old key as its subPath
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
