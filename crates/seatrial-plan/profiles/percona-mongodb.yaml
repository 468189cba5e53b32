profileVersion: 1
name: percona-mongodb
title: Percona Operator for MongoDB
repository: github.com/percona/percona-server-mongodb-operator
studied: {oldest: 1.18.0, newest: 1.22.0}

operator:
  images: [percona/percona-server-mongodb-operator, percona-server-mongodb-operator]
  watches: >-
    'WATCH_NAMESPACE' in env ? env.WATCH_NAMESPACE.split(',').exists(name, name.trim() in ['', resourceNamespace]) :
    workload.metadata.?namespace.orValue('default') == resourceNamespace

# Files are under pkg/controller/perconaservermongodb/ unless a path says otherwise.
resources:
  - group: psmdb.percona.com
    kinds: [PerconaServerMongoDB]
    children: {label: app.kubernetes.io/instance, kinds: [StatefulSet.apps]}
    defaults: {spec.pause: false, spec.enableVolumeExpansion: false}
    downtime: after.spec.?replsets.orValue([]).exists(r, r.?size.orValue(1) == 1)

    let:
      expands: >-
        (has(after.spec.storageScaling) ? after.spec.storageScaling.?enableVolumeScaling.orValue(false) :
          after.spec.enableVolumeExpansion) ||
        [after.spec.?crVersion.orValue('')].exists(v, isSemver(v) && semver(v).isLessThan(semver('1.18.0')))
      growth: 'old == null || new == null ? 0 : quantity(string(new)).compareTo(quantity(string(old)))'
      deletesClaims: after.metadata.?finalizers.orValue([]).exists(f, f.endsWith('delete-psmdb-pvc'))
      sharded: '[before, after].map(r, r.spec.?sharding.?enabled.orValue(false))'
      unsafeSize: >-
        !after.spec.pause && !after.spec.?unsafeFlags.?replsetSize.orValue(false) &&
        !after.spec.?allowUnsafeConfigurations.orValue(false) &&
        (newEntry.?arbiter.?enabled.orValue(false) ? newEntry.size < 4 || newEntry.size % 2 == 1 :
          newEntry.size < 2 || newEntry.size % 2 == 0)

    sample:
      apiVersion: psmdb.percona.com/v1
      kind: PerconaServerMongoDB
      metadata: {name: orders}
      spec:
        crVersion: 1.18.0
        image: percona/percona-server-mongodb:7.0.14-8
        replsets:
          - {name: rs0, size: 5, volumeSpec: {persistentVolumeClaim: {resources: {requests: {storage: 10Gi}}}}}

    edits:
      - paths: ['spec.replsets[name].size', 'spec.replsets[name].arbiter.enabled']
        when: unsafeSize
        effect: refused
        does: is refused as an unsafe replica set size
        why: >-
          The operator wants an odd size of at least 3, or an even size of at least 4 with an arbiter. With any other, each
          reconcile fails.
        fix: Choose such a size, or set spec.unsafeFlags.replsetSize.
        source: 'pkg/apis/psmdb/v1/psmdb_defaults.go: checkSafeDefaults'
        examples:
          - edit: {'spec.replsets[name=rs0].size': 4}

      - paths: ['spec.replsets[name].size']
        effect: in-place
        why: Members leave one at a time, and the rest hold all the data.
        source: 'psmdb_controller.go: safeDownscale'
        examples:
          - edit: {'spec.replsets[name=rs0].size': 3}

      - paths: &size
          - spec.replsets[name].volumeSpec.persistentVolumeClaim.resources.requests.storage
          - spec.replsets[name].nonvoting.volumeSpec.persistentVolumeClaim.resources.requests.storage
          - spec.sharding.configsvrReplSet.volumeSpec.persistentVolumeClaim.resources.requests.storage
        when: growth < 0
        effect: refused
        why: A volume cannot shrink, and each reconcile fails until the size is back.
        fix: Put the size back. For smaller volumes, restore a backup into a new cluster.
        source: 'volumes.go: resizeVolumesIfNeeded'
        examples:
          - edit: {'spec.replsets[name=rs0].volumeSpec.persistentVolumeClaim.resources.requests.storage': 5Gi}

      - paths: *size
        when: growth > 0 && !expands
        effect: ignored
        does: is ignored, because volume expansion is not enabled
        why: The operator keeps the old size and reports nothing.
        fix: 'Set `spec.enableVolumeExpansion: true`, or `spec.storageScaling.enableVolumeScaling` where that section is used.'
        source: 'volumes.go: resizeVolumesIfNeeded'
        examples:
          - edit: &grow {'spec.replsets[name=rs0].volumeSpec.persistentVolumeClaim.resources.requests.storage': 20Gi}

      - paths: *size
        when: >-
          growth > 0 && oldEntry != null &&
          oldEntry.?volumeSpec.?persistentVolumeClaim.?storageClassName.orValue('') in fixedClasses
        effect: ignored
        does: is undone, because the storage class does not allow expansion
        why: The server refuses to resize the claims, and the operator writes the old size back.
        fix: Set allowVolumeExpansion on the class if its driver can expand.
        source: 'volumes.go: handlePVCResizeFailure'
        examples:
          - given:
              spec.enableVolumeExpansion: true
              spec.replsets[name=rs0].volumeSpec.persistentVolumeClaim.storageClassName: local
            edit: *grow
            state: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}}]

      - paths: *size
        when: growth > 0
        effect: in-place
        why: The operator resizes the claims, and replaces the StatefulSet while its pods keep running.
        source: 'volumes.go: resizeVolumesIfNeeded'
        examples:
          - {given: {spec.enableVolumeExpansion: true}, edit: *grow}

      - paths: ['spec.replsets[name].volumeSpec.persistentVolumeClaim', spec.sharding.configsvrReplSet.volumeSpec.persistentVolumeClaim]
        effect: refused
        why: The operator updates the StatefulSet, and the server does not let its claim template change. Each reconcile fails.
        fix: Put it back. For other storage, restore a backup into a new cluster.
        source: 'statefulset.go: reconcileStatefulSet'
        basis: inferred
        examples:
          - edit: {'spec.replsets[name=rs0].volumeSpec.persistentVolumeClaim.storageClassName': fast}

      - paths: ['spec.replsets[name]']
        when: new == null
        effect: refused
        severity: warning
        does: is refused while that replica set holds any database
        why: The operator removes a replica set only when it is empty, and each reconcile fails until then.
        fix: Keep the name. To remove a shard, move its databases off it first.
        source: 'psmdb_controller.go: checkIfPossibleToRemove'
        examples:
          - edit: {'spec.replsets[name=rs0].name': rs1}

      - paths: ['spec.replsets[name]', spec.sharding.enabled]
        when: "!sharded[1] && after.spec.replsets.size() > 1 && (old == null || key == 'enabled')"
        effect: refused
        why: Several replica sets need sharding, and each reconcile fails without it.
        fix: Enable spec.sharding, or keep one replica set.
        source: 'psmdb_controller.go: checkConfiguration'
        examples:
          - edit: &second {'spec.replsets[name=rs1].size': 3}

      - paths: ['spec.replsets[name]']
        when: old == null
        effect: in-place
        source: 'psmdb_controller.go: reconcileReplsets'
        examples:
          - {given: {spec.sharding.enabled: true}, edit: *second}

      - paths: [spec.backup.volumeMounts, spec.backup.storages.*.filesystem]
        versions: '<1.19'
        when: new != null
        onCreate: true
        effect: ignored
        does: is ignored, because the field is new in 1.19
        why: This operator does not know the field.
        fix: Upgrade the CRDs and the operator, raise spec.crVersion, and only then use it.
        source: pkg/apis/psmdb/v1/psmdb_types.go
        examples:
          - edit: {spec.backup.storages.nfs.filesystem.path: /backups}

      - paths: [spec.pause]
        when: new
        effect: rolls
        severity: warning
        does: stops every pod
        why: A paused cluster is scaled to 0. Its claims stay.
        source: 'pkg/apis/psmdb/v1/psmdb_defaults.go: CheckNSetDefaults'
        basis: inferred
        examples:
          - edit: {spec.pause: true}

      - paths:
          - spec.image
          - spec.crVersion
          - spec.imagePullPolicy
          - spec.imagePullSecrets
          - spec.backup.enabled
          - spec.backup.image
          - spec.backup.volumeMounts
          - spec.pmm
          - spec.replsets[name].resources
          - spec.replsets[name].configuration
          - spec.replsets[name].affinity
          - spec.replsets[name].tolerations
          - spec.replsets[name].nodeSelector
          - spec.replsets[name].annotations
          - spec.replsets[name].labels
          - spec.replsets[name].sidecars
          - spec.replsets[name].storage
          - spec.replsets[name].podSecurityContext
          - spec.replsets[name].containerSecurityContext
          - spec.sharding.mongos.resources
          - spec.sharding.configsvrReplSet.resources
        effect: rolls
        why: It changes the pod template. With the update strategy OnDelete, the pods wait until you delete them.
        source: 'statefulset.go: reconcileStatefulSet; smart.go: smartUpdate'
        basis: inferred
        examples:
          - edit: {spec.crVersion: 1.19.0}

      - paths:
          - spec.pause
          - spec.users
          - spec.roles
          - spec.unsafeFlags
          - spec.enableVolumeExpansion
          - spec.storageScaling
          - spec.backup.tasks
          - spec.backup.storages
          - spec.sharding.mongos.size
          - spec.replsets[name].podDisruptionBudget
        effect: in-place
        source: 'psmdb_controller.go: Reconcile'
        basis: inferred
        examples:
          - edit: {spec.users: [{name: app}]}

    upgrades:
      - paths: [status.replsets]
        from: '<1.19'
        versions: '>=1.19'
        when: >-
          [before.?status.?replsets.orValue({})].exists(all, all.exists(name, type(all[name].?members.orValue({})) == list))
        effect: breaks
        does: leaves status.replsets.*.members as a list, where the new operator and its CRD have a map
        why: >-
          Under the old CRD every status write of the new operator is refused. Under the new one, server-side apply of the
          resource fails until the list is replaced.
        fix: >-
          Apply the new CRDs with --server-side --force-conflicts and upgrade the operator straight away. Then remove any
          members that is still a list, through the status subresource, and only then raise spec.crVersion.
        source: 'pkg/apis/psmdb/v1/psmdb_types.go: ReplsetStatus'
        examples:
          - {from: 1.18.0, version: 1.19.0, given: {status.replsets.rs0.members: [{name: orders-rs0-0}]}}

      - effect: in-place
        why: The operator renders each cluster as its spec.crVersion says, so pods roll when you raise that.
        source: 'psmdb_controller.go: setCRVersion'
        basis: inferred
        examples:
          - {from: 1.18.0, version: 1.19.0}

    removal:
      - when: deletesClaims
        effect: deletes
        does: deletes its claims, with their data
        why: It has the finalizer percona.com/delete-psmdb-pvc.
        fix: Remove that finalizer in an earlier edit.
        source: finalizers.go
        basis: inferred
        examples:
          - given: {metadata.finalizers: [percona.com/delete-psmdb-pvc]}

rehearsal:
  control: {kind: PerconaServerMongoDB, path: 'spec.replsets[0].size', value: old + 2}
  env: {WATCH_NAMESPACE: '{namespace}', DISABLE_TELEMETRY: 'true', HOSTNAME: rehearsed-operator}
  # It reads its own pod for the image of its init containers, and exits if there is none.
  objects:
    - apiVersion: v1
      kind: Pod
      metadata: {name: rehearsed-operator}
      spec: {containers: [{name: operator, image: percona/percona-server-mongodb-operator}]}
