title: 'Harmless: a new rule lets an unchanged value stay'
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
                  size:
                    type: integer
                    x-kubernetes-validations:
                    - {rule: self < 5}
                  zone: {type: string}
