title: 'Harmless: a key that someone deleted is restored'
drift:
- object: ConfigMap/conf
  manager: someone
  patch:
    data: {a: null}
