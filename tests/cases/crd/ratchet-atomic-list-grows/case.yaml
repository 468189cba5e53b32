title: An unchanged invalid entry is refused once its atomic list gains another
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
                properties:
                  pools:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        size: {type: integer, maximum: 5}
