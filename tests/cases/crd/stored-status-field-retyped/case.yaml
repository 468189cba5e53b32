title: A CRD retypes a status field that the operator has written
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
drift:
- object: CustomResourceDefinition/widgets.example.com
  manager: admin
  type: json
  patch:
  - {op: test, path: /metadata/managedFields/0/manager, value: admin}
  - {op: remove, path: /metadata/managedFields/0}
- object: Widget/main
  manager: operator
  subresource: status
  patch:
    status:
      nodes: [a]
