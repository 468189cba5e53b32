title: 'Harmless: an object that someone marked to keep is dropped'
drift:
- object: ConfigMap/two
  manager: someone
  patch:
    metadata:
      annotations: {helm.sh/resource-policy: keep}
