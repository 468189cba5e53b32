title: 'Harmless: an unchanged invalid entry passes when its map-type list gains another in front'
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
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [name]
                    items:
                      type: object
                      required: [name]
                      properties:
                        name: {type: string}
                        size: {type: integer, maximum: 5}
