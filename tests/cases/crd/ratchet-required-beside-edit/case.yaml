title: A newly required field is demanded when its sibling changes
appliers: [kubectl, server-side]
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
                required: [zone]
                properties:
                  size: {type: integer}
                  zone: {type: string}
