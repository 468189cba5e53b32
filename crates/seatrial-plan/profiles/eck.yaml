profileVersion: 1
name: eck
title: Elastic Cloud on Kubernetes
repository: github.com/elastic/cloud-on-k8s
studied: {oldest: 2.16.0, newest: 3.5.0}

operator:
  images: [eck/eck-operator, eck/eck-operator-fips, eck/eck-operator-ubi, elastic/eck-operator]
  stateful: true

# Files are under pkg/controller/elasticsearch/ unless a path says otherwise.
resources:
  - group: elasticsearch.k8s.elastic.co
    kinds: [Elasticsearch]
    children: {label: elasticsearch.k8s.elastic.co/cluster-name, kinds: [StatefulSet.apps]}
    downtime: after.spec.?nodeSets.orValue([]).map(set, set.?count.orValue(0)).sum() == 1

    let:
      known: isSemver(old) && isSemver(new)
      # A node set's claim templates without their sizes, and those sizes: before the update, then after it.
      shapes: >-
        [old, new].map(all, all == null ? [] : all.map(c, [c.?metadata.orValue({}), c.?spec.?accessModes.orValue([]),
          c.?spec.?storageClassName.orValue(''), c.?spec.?selector.orValue({}), c.?spec.?volumeMode.orValue('')]))
      sizes: "[old, new].map(all, all.map(c, quantity(string(c.?spec.?resources.?requests.?storage.orValue('0')))).map(q, q.asApproximateFloat()))"

    sample:
      apiVersion: elasticsearch.k8s.elastic.co/v1
      kind: Elasticsearch
      metadata: {name: logs}
      spec:
        version: 8.15.0
        nodeSets:
          - name: hot
            count: 3
            volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 50Gi}}}}]

    edits:
      - paths: [spec.version]
        when: >-
          known && semver(new).isLessThan(semver(old)) &&
          after.metadata.?annotations.orValue({})[?'eck.k8s.elastic.co/disable-downgrade-validation'].orValue('') != 'true'
        effect: refused
        why: The operator's webhook refuses a downgrade.
        fix: Restore a snapshot that the older version took into a new cluster.
        source: 'validation/validations.go: noDowngrades'
        examples:
          - edit: {spec.version: 8.14.0}

      - paths: [spec.version]
        when: >-
          known && semver(new).major() > semver(old).major() &&
          semver(old).isLessThan(semver({8: '7.17.0', 9: '8.18.0'}[?semver(new).major()].orValue('0.0.0')))
        effect: refused
        why: The operator's webhook allows 8 only from 7.17 or later, and 9 only from 8.18 or later.
        fix: Upgrade to the last minor of each major in turn.
        source: 'validation/validations.go: validUpgradePath; version/supported_versions.go'
        examples:
          - edit: {spec.version: 9.0.0}

      - paths: &claims ['spec.nodeSets[name].volumeClaimTemplates']
        when: shapes[0] != shapes[1] || lists.range(sizes[0].size()).exists(i, sizes[1][i] < sizes[0][i])
        effect: refused
        why: The operator's webhook lets a claim template change in one way only, to a larger size.
        fix: &rename Give the node set a new name in the same edit. The operator then moves the data to new nodes.
        source: 'validation/volume_validation.go: validPVCModification'
        examples:
          - edit: {'spec.nodeSets[name=hot].volumeClaimTemplates[0].spec.storageClassName': fast}
          - edit: {'spec.nodeSets[name=hot].volumeClaimTemplates[0].spec.resources.requests.storage': 10Gi}

      - paths: *claims
        when: >-
          lists.range(sizes[0].size()).exists(i, sizes[1][i] > sizes[0][i] &&
            old[i].spec.?storageClassName.orValue('') in fixedClasses)
        effect: refused
        does: is refused, because the storage class does not allow expansion
        why: The operator's webhook checks the class.
        fix: *rename
        source: 'pkg/controller/common/volume/validations/validations.go: ValidateClaimsStorageUpdate'
        examples:
          - given: {'spec.nodeSets[name=hot].volumeClaimTemplates[0].spec.storageClassName': local}
            edit: &grow {'spec.nodeSets[name=hot].volumeClaimTemplates[0].spec.resources.requests.storage': 100Gi}
            state: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}}]

      - paths: ['spec.nodeSets[name]']
        when: new == null
        effect: rolls
        severity: note
        does: moves that node set's data to the other nodes, then deletes its pods and claims
        why: The operator waits for as long as the remaining nodes cannot take the data.
        source: 'driver/stateful/downscale.go: HandleDownscale; pvc_gc.go: GarbageCollectPVCs'
        examples:
          - edit: {'spec.nodeSets[name=hot].name': warm}

      - paths: ['spec.nodeSets[name]']
        when: old == null
        effect: in-place
        source: driver/stateful/upscale.go
        basis: inferred
        examples:
          - edit: {'spec.nodeSets[name=warm].count': 2}

      - paths:
          - spec.nodeSets[name].count
          - spec.nodeSets[name].volumeClaimTemplates
          - spec.volumeClaimDeletePolicy
          - spec.podDisruptionBudget
          - spec.updateStrategy
          - spec.auth
          - spec.http.service
        effect: in-place
        why: The operator moves data off a node before it removes it, and expands claims while their pods run.
        source: 'driver/stateful/downscale.go: HandleDownscale; pkg/controller/common/volume/pvc_expansion.go'
        examples:
          - edit: *grow
          - edit: {'spec.nodeSets[name=hot].count': 2}

      - paths: [spec.version, spec.image, spec.secureSettings, spec.monitoring, 'spec.nodeSets[name].podTemplate', 'spec.nodeSets[name].config']
        effect: rolls
        why: The operator restarts the nodes one at a time, while the cluster is healthy.
        source: driver/stateful/upgrade.go
        basis: inferred
        examples:
          - {given: {spec.version: 8.18.1}, edit: {spec.version: 9.0.0}}

    upgrades:
      - effect: rolls
        severity: note
        does: may roll its pods
        why: The new operator renders each pod template again.
        fix: To choose the moment, pause the resource first with the annotation eck.k8s.elastic.co/managed=false.
        source: driver/stateful/upgrade.go
        basis: inferred
        examples:
          - {from: 3.4.0}

    removal:
      - when: before.spec.?volumeClaimDeletePolicy.orValue('') != 'DeleteOnScaledownOnly'
        effect: deletes
        does: deletes its claims, with their data
        why: By default the cluster owns its claims.
        fix: 'Set `volumeClaimDeletePolicy: DeleteOnScaledownOnly` in an earlier edit.'
        source: 'driver/stateful/pvc_owner.go: reconcilePVCOwnerRefs'
        examples:
          - {}
