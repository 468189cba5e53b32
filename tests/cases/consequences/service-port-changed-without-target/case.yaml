title: A Service with no targetPort changes its port, which moves the target away from the container port
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
