title: The Service of a StatefulSet is renamed, so its pods lose their DNS names
appliers: [helm4]
harm: [helm4]
