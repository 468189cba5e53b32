title: 'Harmless: a CRD drops a field that no stored resource sets'
appliers: [kubectl, helm4]
drift:
- object: CustomResourceDefinition/widgets.example.com
  manager: admin
  type: json
  patch:
  - {op: test, path: /metadata/managedFields/0/manager, value: admin}
  - {op: remove, path: /metadata/managedFields/0}
