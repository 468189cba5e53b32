title: A null entry in a list is refused
appliers: [kubectl, server-side, helm3]
