title: A placeholder caBundle is refused on a CRD that is in use
appliers: [kubectl]
