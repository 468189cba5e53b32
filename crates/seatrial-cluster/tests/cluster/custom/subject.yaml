# What `self` is in rules.txt.
schema:
  type: object
  properties:
    name: {type: string, maxLength: 40}
    text: {type: string}
    mode: {type: string, enum: [fast, careful]}
    count: {type: integer}
    ratio: {type: number}
    flag: {type: boolean}
    port: {x-kubernetes-int-or-string: true, maxLength: 10}
    wait: {type: string, format: duration}
    at: {type: string, format: date-time}
    blob: {type: string, format: byte, maxLength: 16}
    maybe: {type: string, nullable: true, maxLength: 5}
    namespace: {type: string, maxLength: 9}
    max-size: {type: integer}
    tags: {type: array, maxItems: 8, x-kubernetes-list-type: set, items: {type: string, maxLength: 12}}
    numbers: {type: array, items: {type: integer}}
    labels: {type: object, maxProperties: 6, additionalProperties: {type: string, maxLength: 20}}
    disk: {type: object, properties: {size: {type: string, maxLength: 8}}}
    spare: {type: object, properties: {size: {type: string, maxLength: 8}}}
    free: {x-kubernetes-preserve-unknown-fields: true}
    pod: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
    nodes:
      type: array
      maxItems: 5
      items: {type: object, required: [name], properties: {name: {type: string, maxLength: 10}, weight: {type: integer}}}
samples:
- {}
- name: web-1
  text: https://example.com:8443/a b?x=1
  mode: fast
  count: 3
  ratio: 2
  flag: true
  port: 80
  wait: 1h30m
  at: "2030-01-31T10:00:00+02:00"
  blob: aGk=
  maybe: null
  namespace: shop
  max-size: 9
  tags: [b, a]
  numbers: [1, 2, 3]
  labels: {app: web, a.b/c: ""}
  disk: {size: 1Gi}
  pod: {apiVersion: v1, kind: Pod, metadata: {name: a}}
  nodes: [{name: a, weight: 1}, {name: b, weight: 2}]
- name: 10.0.0.0/8
  text: É
  mode: careful
  count: -4
  ratio: 0.5
  flag: false
  port: 25%
  wait: 2 days
  at: "1999-12-31T23:59:59.5Z"
  maybe: x
  tags: []
  numbers: []
  labels: {}
  disk: {size: "1.5"}
  nodes: [{name: a}, {name: a, weight: 0}]
