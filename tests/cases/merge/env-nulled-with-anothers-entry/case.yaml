title: An env list is written as null beside an injected entry
drift:
- object: Deployment/app
  manager: someone
  type: json
  patch:
  - op: add
    path: /spec/template/spec/containers/0/env/0
    value: {name: INJ, value: x}
