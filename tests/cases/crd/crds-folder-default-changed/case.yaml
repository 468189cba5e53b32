title: A default that changes in crds/ never reaches the resource
appliers: [helm3, helm4]
harm: [helm3, helm4]
