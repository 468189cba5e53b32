title: One env var goes and two come while an injected one stands between them
drift:
- object: Deployment/app
  manager: someone
  type: json
  patch:
  - op: add
    path: /spec/template/spec/containers/0/env/1
    value: {name: INJ, value: x}
