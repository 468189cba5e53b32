title: 'Harmless: a manifest drops a field that its CRD has lost'
appliers: [kubectl, server-side, helm3, helm4]
drift:
- object: CustomResourceDefinition/widgets.example.com
  manager: admin
  patch:
    spec:
      versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  size: {type: integer}
