title: 'Harmless: an integer field becomes int-or-string'
appliers: [kubectl, helm4]
drift:
- object: CustomResourceDefinition/widgets.example.com
  manager: admin
  type: json
  patch:
  - {op: test, path: /metadata/managedFields/0/manager, value: admin}
  - {op: remove, path: /metadata/managedFields/0}
