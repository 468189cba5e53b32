title: Changing the kind of a CRD is refused
appliers: [kubectl]
