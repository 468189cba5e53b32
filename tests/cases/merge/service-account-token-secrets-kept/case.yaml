title: 'Harmless: a controller adds a pull secret to a ServiceAccount'
drift:
- object: ServiceAccount/s
  manager: someone
  type: strategic
  patch:
    secrets:
    - {name: t}
    imagePullSecrets:
    - {name: p}
