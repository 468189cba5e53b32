title: Helm keeps a dropped CRD that has the keep policy
appliers: [helm3, helm4]
