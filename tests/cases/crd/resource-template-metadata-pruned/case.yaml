title: Labels under a nested metadata that has no properties are pruned
harm: [server-side, helm3, helm4]
