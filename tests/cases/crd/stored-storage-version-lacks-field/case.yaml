title: The new storage version lacks a field that a stored resource sets, so its next write loses it
appliers: [kubectl]
harm: [kubectl]
drift:
- object: CustomResourceDefinition/widgets.example.com
  manager: admin
  type: json
  patch:
  - {op: test, path: /metadata/managedFields/0/manager, value: admin}
  - {op: remove, path: /metadata/managedFields/0}
