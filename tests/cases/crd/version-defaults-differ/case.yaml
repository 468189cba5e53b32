title: 'Harmless: the defaults of both the requested and the storage version apply'
appliers: [kubectl, server-side]
