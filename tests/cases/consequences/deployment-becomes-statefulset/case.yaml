title: A Deployment becomes a StatefulSet, whose claim template does not pick up the kept claim
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
