title: Helm deletes a dropped Namespace, with all that it holds
appliers: [helm4]
harm: [helm4]
