nudgesVersion: 1
rehearsal:
  control: {kind: Store, path: spec.replicas, value: old + 1}
  env: {STORE_NAMESPACE: '{namespace}'}
  podConditions: [example.com/joined]
  settledWhen:
    - {kind: Store, patch: {status: {members: [orders-0]}}}
