title: Helm deletes a renamed Service, so its DNS name stops resolving
appliers: [kubectl, helm4]
harm: [helm4]
