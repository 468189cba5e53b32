title: A LoadBalancer Service becomes NodePort, which gives up its outside address
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
