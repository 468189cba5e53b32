title: Helm deletes a dropped Secret that holds the certificate of an Ingress
appliers: [helm4]
harm: [helm4]
