title: A dropped claim releases its volume, whose Retain policy keeps the data
appliers: [helm4]
harm: [helm4]
