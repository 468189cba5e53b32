title: The labels block is removed after someone added a label
drift:
- object: ConfigMap/conf
  manager: someone
  patch:
    metadata:
      labels: {x: y}
      annotations: {x: y}
