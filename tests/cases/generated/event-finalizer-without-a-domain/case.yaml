title: An Event gains a finalizer that has no domain
appliers: [kubectl]
