title: Unknown metadata of an embedded resource is pruned under Helm 3, and refused by the others
harm: [helm3]
