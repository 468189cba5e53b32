title: 'Harmless: a node port that the cluster chose goes with its port, and a controller''s annotation stays'
drift:
- object: Service/web
  manager: dns-controller
  patch:
    metadata:
      annotations: {example.com/record: web.example.com}
