title: A rule on the whole resource is not forgiven, so server-side apply of an unchanged manifest is refused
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
            x-kubernetes-validations:
            - {rule: self.spec.size < 5}
