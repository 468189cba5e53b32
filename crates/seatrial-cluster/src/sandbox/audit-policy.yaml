apiVersion: audit.k8s.io/v1
kind: Policy
omitManagedFields: true
rules:
  - level: None
    users: [system:apiserver]
  - level: None
    users: [controllers]
    verbs: [get, list, watch]
  - level: Metadata
    verbs: [get, list, watch]
    omitStages: [RequestReceived]
  # Bodies that hold credentials, or are large.
  - level: Metadata
    resources:
      - {group: "", resources: [secrets, serviceaccounts/token]}
      - {group: authentication.k8s.io}
      - {group: apiextensions.k8s.io}
  - level: RequestResponse
