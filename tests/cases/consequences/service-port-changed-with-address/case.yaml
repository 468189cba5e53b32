title: Harmless change of a port in the Service and in the address that names it
appliers: [kubectl, helm4]
