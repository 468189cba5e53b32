profileVersion: 1
name: prometheus
title: Prometheus Operator
repository: github.com/prometheus-operator/prometheus-operator
studied: {oldest: 0.60.0, newest: 0.93.0}

operator:
  images: [prometheus-operator/prometheus-operator, coreos/prometheus-operator]

resources:
  - group: monitoring.coreos.com
    kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
    defaults: {spec.replicas: 1, spec.shards: 1, spec.paused: false}
    downtime: after.spec.replicas == 1

    let:
      # The claim template in use before and after the update; emptyDir and ephemeral win over it.
      claims: >-
        [before, after].map(r, !has(r.spec.storage) || has(r.spec.storage.emptyDir) || has(r.spec.storage.ephemeral) ? null :
          r.spec.storage.?volumeClaimTemplate.orValue({}))
      deletesOnRemoval: before.spec.?persistentVolumeClaimRetentionPolicy.?whenDeleted.orValue('') == 'Delete'

    sample:
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: {name: main}
      spec:
        replicas: 2
        storage: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 50Gi}}}}}

    edits:
      - paths: [spec]
        when: before.spec.paused && after.spec.paused
        effect: deferred
        severity: warning
        does: waits until spec.paused is false
        why: The operator does not reconcile a paused resource.
        fix: 'Set `paused: false` when you are ready for it.'
        source: 'pkg/prometheus/server/operator.go: sync'
        examples:
          - {given: {spec.paused: true}, edit: {spec.retention: 30d}}

      - paths: [spec.storage, spec.serviceName, spec.podManagementPolicy]
        when: "deletesOnRemoval && claims[0] != null && (key != 'storage' || claims[0] != claims[1])"
        effect: deletes
        does: deletes the StatefulSet, and its claims with it
        why: >-
          The operator deletes a StatefulSet that the server will not update, and persistentVolumeClaimRetentionPolicy has
          whenDeleted: Delete.
        fix: 'Set `whenDeleted: Retain` in an earlier edit.'
        source: &force 'pkg/k8s/statefulset.go: ForceUpdateStatefulSet'
        basis: inferred
        examples:
          - given: &deleting {spec.persistentVolumeClaimRetentionPolicy.whenDeleted: Delete}
            edit: &grow {spec.storage.volumeClaimTemplate.spec.resources.requests.storage: 100Gi}

      - paths: [spec.storage]
        when: >-
          claims[0] != null &&
          (claims[1] == null || claims[0].?metadata.?name.orValue('') != claims[1].?metadata.?name.orValue(''))
        effect: abandons
        does: re-creates the StatefulSet on empty storage, and abandons the old claims
        why: A claim is named after its template.
        fix: Keep the claim template and its name, or bind the old volumes to claims with the new names first.
        source: 'pkg/prometheus/server/statefulset.go: makeStatefulSet'
        examples:
          - edit: {spec.storage.volumeClaimTemplate.metadata.name: data}
          - edit: {spec.storage.emptyDir: {}}

      - paths: [spec.storage.volumeClaimTemplate.spec]
        when: claims[0] != null && claims[1] != null
        effect: ignored
        does: stops every pod to re-create the StatefulSet, and leaves the existing claims as they are
        why: The operator deletes a StatefulSet that the server will not update. It never changes a claim.
        fix: >-
          Set `paused: true` with the edit, expand each claim yourself, delete the StatefulSet with --cascade=orphan, then set
          `paused: false`.
        source: Documentation/platform/storage.md
        examples:
          - edit: *grow

      - paths: [spec.storage, spec.serviceName, spec.podManagementPolicy]
        when: "key != 'storage' || claims[0] != claims[1]"
        effect: recreates
        does: stops every pod at once, to re-create the StatefulSet
        why: The operator deletes a StatefulSet that the server will not update. Data in an emptyDir is lost; claims stay.
        fix: 'Set `paused: true` with the edit, delete the StatefulSet with --cascade=orphan, then set `paused: false`.'
        source: *force
        examples:
          - edit: {spec.serviceName: metrics}

      - paths: [spec.shards]
        when: new < old && after.spec.?shardRetentionPolicy.?whenScaled.orValue('') != 'Retain' && after.kind == 'Prometheus'
        effect: abandons
        does: deletes the StatefulSets of the shards that go, so their samples can no longer be queried
        why: The operator moves no data between shards.
        fix: Keep the shards until their retention has passed, or set shardRetentionPolicy where the operator has it.
        source: 'pkg/prometheus/server/operator.go: sync'
        examples:
          - {given: {spec.shards: 2}, edit: {spec.shards: 1}}

      - paths: &pod
          - spec.image
          - spec.version
          - spec.resources
          - spec.retention
          - spec.retentionSize
          - spec.logLevel
          - spec.logFormat
          - spec.externalUrl
          - spec.routePrefix
          - spec.enableFeatures
          - spec.enableAdminAPI
          - spec.additionalArgs
          - spec.containers
          - spec.initContainers
          - spec.volumes
          - spec.volumeMounts
          - spec.secrets
          - spec.configMaps
          - spec.podMetadata
          - spec.affinity
          - spec.tolerations
          - spec.nodeSelector
          - spec.topologySpreadConstraints
          - spec.securityContext
          - spec.serviceAccountName
          - spec.priorityClassName
          - spec.storage
          - spec.thanos
        when: claims[0] == null
        effect: rolls
        does: rolls the pods, which lose what they hold in their emptyDir
        why: It changes the pod template, and the resource has no claim template.
        source: 'pkg/prometheus/server/statefulset.go: makeStatefulSetSpec'
        examples:
          - {given: {spec.storage: null}, edit: {spec.version: v3.5.0}}

      - paths: *pod
        effect: rolls
        why: It changes the pod template.
        source: 'pkg/prometheus/server/statefulset.go: makeStatefulSetSpec'
        examples:
          - edit: {spec.version: v3.5.0}

      - paths:
          - spec.replicas
          - spec.shards
          - spec.paused
          - spec.persistentVolumeClaimRetentionPolicy
          - spec.scrapeInterval
          - spec.scrapeTimeout
          - spec.evaluationInterval
          - spec.externalLabels
          - spec.remoteWrite
          - spec.remoteRead
          - spec.alerting
          - spec.additionalScrapeConfigs
          - spec.serviceMonitorSelector
          - spec.serviceMonitorNamespaceSelector
          - spec.podMonitorSelector
          - spec.podMonitorNamespaceSelector
          - spec.probeSelector
          - spec.scrapeConfigSelector
          - spec.ruleSelector
          - spec.ruleNamespaceSelector
          - spec.alertmanagerConfigSelector
        effect: in-place
        why: The operator scales the StatefulSet, or writes a configuration that the pods reload.
        source: 'pkg/prometheus/server/operator.go: sync'
        basis: inferred
        examples:
          - edit: {spec.replicas: 3, spec.scrapeInterval: 15s}

    upgrades:
      - effect: rolls
        why: The config reloader in each pod has the operator's version in its image.
        source: pkg/operator/config_reloader.go
        basis: inferred
        examples:
          - {from: 0.92.0}

    removal:
      - when: deletesOnRemoval && claims[0] != null
        effect: deletes
        does: deletes its claims, with their data
        why: 'Its persistentVolumeClaimRetentionPolicy has whenDeleted: Delete.'
        fix: 'Set `whenDeleted: Retain` in an earlier edit.'
        source: 'pkg/prometheus/server/statefulset.go: makeStatefulSet'
        examples:
          - given: *deleting

  - group: monitoring.coreos.com
    kinds: [ServiceMonitor, PodMonitor, Probe, ScrapeConfig, PrometheusRule, AlertmanagerConfig]
    sample: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: web}}
    edits:
      - paths: [spec]
        effect: in-place
        why: The operator writes a configuration that the pods reload.
        source: 'pkg/prometheus/server/operator.go: sync'
        basis: inferred
        examples:
          - edit: {spec.jobLabel: app}
