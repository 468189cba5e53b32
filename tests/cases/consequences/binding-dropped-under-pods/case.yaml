title: Helm deletes a dropped RoleBinding, while its Role and the pods that need it stay
appliers: [kubectl, helm4]
harm: [helm4]
