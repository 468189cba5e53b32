title: An edit inside an atomic map takes the whole map from server-side apply
drift:
- object: Widget/main
  manager: tuner
  patch:
    spec:
      selector: {x: y}
