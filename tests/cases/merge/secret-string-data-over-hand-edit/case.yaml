title: stringData overwrites a hand-edited key
drift:
- object: Secret/s
  manager: someone
  patch:
    data: {a: eA==}
