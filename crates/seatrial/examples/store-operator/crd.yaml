apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stores.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Store, plural: stores}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                replicas: {type: integer}
                version: {type: string}
                memory: {type: string}
                cacheEntries: {type: integer}
            status:
              type: object
              properties:
                checkedAt: {type: integer}
                members: {type: array, items: {type: string}}
