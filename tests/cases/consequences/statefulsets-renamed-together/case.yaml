title: A new full name renames every StatefulSet of a release
appliers: [helm4]
harm: [helm4]
