title: 'Harmless: a mounted ConfigMap changes, and the kubelet refreshes its files'
appliers: [kubectl, helm4]
