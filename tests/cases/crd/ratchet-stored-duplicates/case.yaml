title: A stored duplicate in a list that became a set lets a patch through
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
                  tags:
                    type: array
                    x-kubernetes-list-type: set
                    items: {type: string}
                  size: {type: integer}
