title: 'Harmless: a renamed Deployment mounts the same claim'
appliers: [helm4]
