title: A renamed LoadBalancer Service gets another address
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
