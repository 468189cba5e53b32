title: A CRD gains a pattern that a stored resource fails
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
drift:
- object: CustomResourceDefinition/widgets.example.com
  manager: admin
  type: json
  patch:
  - {op: test, path: /metadata/managedFields/0/manager, value: admin}
  - {op: remove, path: /metadata/managedFields/0}
