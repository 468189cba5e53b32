title: 'Harmless: a NodePort Service becomes a LoadBalancer and keeps its node port'
appliers: [kubectl, helm4]
