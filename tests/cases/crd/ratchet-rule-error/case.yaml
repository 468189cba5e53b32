title: A rule that ends in an error is not forgiven for an unchanged value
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
                  disk:
                    type: object
                    properties:
                      a: {type: integer}
                      b: {type: integer}
                    x-kubernetes-validations:
                    - {rule: self.a < self.b}
                  zone: {type: string}
