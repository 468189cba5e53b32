title: A CRD that leaves crds/ stays
appliers: [helm4]
