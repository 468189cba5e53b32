title: A status field changes type in crds/ while the operator is upgraded
appliers: [helm3, helm4]
harm: [helm3, helm4]
