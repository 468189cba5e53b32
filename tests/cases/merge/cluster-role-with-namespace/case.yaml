title: 'Harmless: a ClusterRole gains a namespace'
