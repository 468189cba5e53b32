title: The first env var is replaced while an injected one stands last
drift:
- object: Deployment/app
  manager: someone
  type: json
  patch:
  - op: add
    path: /spec/template/spec/containers/0/env/2
    value: {name: INJ, value: x}
