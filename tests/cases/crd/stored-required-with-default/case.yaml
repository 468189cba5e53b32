title: 'Harmless: a CRD requires a new field that has a default'
appliers: [kubectl, helm4]
drift:
- object: CustomResourceDefinition/widgets.example.com
  manager: admin
  type: json
  patch:
  - {op: test, path: /metadata/managedFields/0/manager, value: admin}
  - {op: remove, path: /metadata/managedFields/0}
