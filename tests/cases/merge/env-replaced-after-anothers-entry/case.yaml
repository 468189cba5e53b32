title: The last env var is replaced while an injected one stands first
drift:
- object: Deployment/app
  manager: someone
  type: json
  patch:
  - op: add
    path: /spec/template/spec/containers/0/env/0
    value: {name: INJ, value: x}
