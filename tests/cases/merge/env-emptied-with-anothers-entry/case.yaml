title: 'Harmless: an env list is written as empty, and an injected entry stays'
drift:
- object: Deployment/app
  manager: someone
  type: json
  patch:
  - op: add
    path: /spec/template/spec/containers/0/env/0
    value: {name: INJ, value: x}
