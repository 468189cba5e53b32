title: Another manager adds to a selector that the update changes
drift:
- object: Service/web
  manager: someone
  patch:
    spec:
      selector: {hash: x}
