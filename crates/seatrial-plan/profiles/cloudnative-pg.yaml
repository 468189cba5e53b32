profileVersion: 1
name: cloudnative-pg
title: CloudNativePG
repository: github.com/cloudnative-pg/cloudnative-pg
studied: {oldest: 1.25.0, newest: 1.30.0}

operator:
  images: [cloudnative-pg/cloudnative-pg]
  watches: >-
    env[?'WATCH_NAMESPACE'].orValue('').split(',').exists(name, name.trim() in ['', resourceNamespace])

# The validate… functions are in internal/webhook/v1/cluster_webhook.go.
resources:
  - group: postgresql.cnpg.io
    kinds: [Cluster]
    children: {label: cnpg.io/cluster, kinds: [Pod]}
    reaches:
      - {path: spec.resources, child: Pod, at: 'spec.containers[name=postgres].resources'}
      - {path: spec.imageName, child: Pod, at: 'spec.containers[name=postgres].image'}
    defaults: {spec.instances: 1, spec.postgresUID: 26, spec.postgresGID: 26}
    downtime: after.spec.instances == 1

    let:
      # The PostgreSQL major before and after the update; 0 where it is not stated.
      majors: >-
        [before, after].map(r, has(r.spec.imageCatalogRef) ? r.spec.imageCatalogRef.major :
          [r.spec.?imageName.orValue('').split('@')[0].find(':[0-9]+[^/]*$').find('[0-9]+')].map(n, n == '' ? 0 : int(n))[0])
      sizes: >-
        [old, new].map(s, s == null ? '' : string(s.?size.orValue(s.?pvcTemplate.?resources.?requests.?storage.orValue(''))))
      growth: "'' in sizes ? 0 : quantity(sizes[1]).compareTo(quantity(sizes[0]))"

    sample:
      apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      metadata: {name: orders}
      spec: {instances: 3, imageName: 'postgresql:16.4', storage: {size: 10Gi}}

    edits:
      - paths: [spec.postgresUID, spec.postgresGID]
        effect: refused
        why: The operator's webhook does not let it change.
        fix: Put it back, or import the databases into a new cluster.
        source: validateUnixPermissionIdentifierChange
        examples:
          - edit: {spec.postgresUID: 999}

      - paths: &image [spec.imageName, spec.imageCatalogRef]
        when: '!(0 in majors) && (majors[1] < majors[0] || (majors[1] > majors[0] && majors[1] < 16))'
        effect: refused
        why: The operator's webhook refuses an older PostgreSQL major, and a major upgrade to anything below 16.
        fix: Import the databases into a new cluster with bootstrap.initdb.import.
        source: validateImageChange
        examples:
          - edit: {spec.imageName: 'postgresql:15.8'}

      - paths: *image
        versions: '<1.26'
        when: &major '!(0 in majors) && majors[1] > majors[0]'
        effect: refused
        why: This operator cannot change the PostgreSQL major.
        fix: Upgrade the operator to 1.26 or later first, or import the databases into a new cluster.
        source: 'api/v1/cluster_webhook.go (1.25.0)'
        examples:
          - edit: &seventeen {spec.imageName: 'postgresql:17.2'}

      - paths: *image
        when: *major
        effect: recreates
        does: stops every instance for an offline major upgrade
        why: The operator runs pg_upgrade on the primary's volume, and then clones the replicas again.
        fix: Take a backup and plan for the downtime, or replicate logically into a new cluster.
        source: pkg/reconciler/majorupgrade
        examples:
          - edit: *seventeen

      - paths: [spec.walStorage, 'spec.tablespaces[name]']
        when: new == null
        effect: refused
        why: The operator's webhook does not let a WAL volume or a tablespace be removed.
        fix: Put it back, or recover a backup into a new cluster without it.
        source: validateWalStorageChange, validateTablespacesChange
        examples:
          - {given: {spec.walStorage.size: 1Gi}, edit: {spec.walStorage: null}}

      - paths: [spec.walStorage, 'spec.tablespaces[name]']
        when: old == null
        effect: rolls
        why: Each instance gets a new claim, and restarts to mount it.
        source: 'internal/controller/cluster_upgrade.go: checkHasMissingPVCs'
        examples:
          - edit: {spec.walStorage.size: 1Gi}

      - paths: &storage [spec.storage, spec.walStorage, 'spec.tablespaces[name].storage']
        when: growth < 0
        effect: refused
        why: The operator's webhook does not let a volume shrink.
        fix: Put the size back, or recover a backup into a new cluster.
        source: validateStorageConfigurationChange
        examples:
          - edit: {spec.storage.size: 5Gi}

      - paths:
          - spec.storage.storageClass
          - spec.storage.pvcTemplate.storageClassName
          - spec.storage.pvcTemplate.accessModes
          - spec.walStorage.storageClass
          - spec.walStorage.pvcTemplate.storageClassName
          - spec.tablespaces[name].storage.storageClass
        effect: deferred
        severity: warning
        does: reaches new instances only
        why: Of an existing claim the operator changes nothing but the size and the attributes class.
        fix: &recreate >-
          Delete one instance at a time, pod and claims together, replicas first, and wait for its replacement to catch up.
        source: 'pkg/reconciler/persistentvolumeclaim/existing.go: reconcileExistingPVCs'
        examples:
          - edit: {spec.storage.storageClass: fast}

      - paths: *storage
        when: >-
          growth > 0 && (!after.spec.storage.?resizeInUseVolumes.orValue(true) ||
            old.?storageClass.orValue(old.?pvcTemplate.?storageClassName.orValue('')) in fixedClasses)
        effect: deferred
        severity: warning
        does: reaches new instances only
        why: Either resizeInUseVolumes is false, or the storage class does not allow expansion.
        fix: *recreate
        source: 'pkg/reconciler/persistentvolumeclaim/existing.go: reconcilePVCQuantity'
        examples:
          - {given: {spec.storage.resizeInUseVolumes: false}, edit: {spec.storage.size: 20Gi}}

      - paths: [spec.instances]
        when: new < old && after.spec.?maxSyncReplicas.orValue(0) >= new
        effect: refused
        why: There must be more instances than maxSyncReplicas.
        fix: Lower maxSyncReplicas too.
        source: 'internal/controller/cluster_scale.go: scaleDownCluster'
        examples:
          - {given: {spec.maxSyncReplicas: 2}, edit: {spec.instances: 2}}

      - paths: [spec.postgresql.parameters.wal_level]
        when: new == 'minimal'
        effect: refused
        why: The operator's webhook allows minimal only on a new cluster.
        fix: Keep replica or logical.
        source: validateWALLevelChange
        examples:
          - edit: {spec.postgresql.parameters.wal_level: minimal}

      - paths: [spec.replicationSlots.highAvailability.slotPrefix]
        when: >-
          before.spec.?replicationSlots.?highAvailability.?enabled.orValue(true) &&
          (old == null ? '_cnpg_' : old) != (new == null ? '_cnpg_' : new)
        effect: refused
        why: The operator's webhook keeps the prefix while the slots are in use.
        fix: Disable highAvailability in one edit, then change the prefix and enable it in another.
        source: validateReplicationSlotsChange
        examples:
          - edit: {spec.replicationSlots.highAvailability.slotPrefix: ha_}

      - paths: [spec.bootstrap.initdb.**, spec.bootstrap.recovery.**, spec.bootstrap.pg_basebackup.**]
        when: "new != null && !path.contains('.secret')"
        effect: ignored
        severity: warning
        why: The bootstrap runs once, when the cluster is created.
        fix: Make the change in SQL or with a Database resource. To recover a backup, create a new cluster.
        source: 'internal/controller/cluster_create.go: createPrimaryInstance'
        basis: inferred
        examples:
          - edit: {spec.bootstrap.initdb.encoding: LATIN1}

      - paths: [spec.postgresql.parameters.*]
        when: >-
          key.matches('^(shared_buffers|huge_pages|wal_level|wal_buffers|wal_log_hints|track_commit_timestamp|' +
            'max_(connections|worker_processes|wal_senders|replication_slots|prepared_transactions|locks_per_transaction))$')
        effect: rolls
        does: restarts each instance
        why: PostgreSQL reads this parameter at start.
        source: 'internal/controller/cluster_upgrade.go: isInstanceNeedingRollout'
        examples:
          - edit: {spec.postgresql.parameters.max_connections: '200'}

      - paths:
          - spec.imageName
          - spec.imageCatalogRef
          - spec.resources
          - spec.affinity
          - spec.env
          - spec.envFrom
          - spec.topologySpreadConstraints
          - spec.schedulerName
          - spec.projectedVolumeTemplate
          - spec.postgresql.shared_preload_libraries
        effect: rolls
        why: The operator replaces the replicas, then the primary. With primaryUpdateStrategy supervised, the primary waits for you.
        source: 'pkg/specs/podspec_diff.go: ComparePodSpecs'
        examples:
          - edit: {spec.imageName: 'postgresql:16.6'}

      - paths:
          - spec.instances
          - spec.storage
          - spec.walStorage
          - spec.tablespaces[name].storage
          - spec.postgresql.parameters
          - spec.postgresql.pg_hba
          - spec.managed
          - spec.monitoring
          - spec.backup
          - spec.primaryUpdateStrategy
          - spec.primaryUpdateMethod
        effect: in-place
        why: Scaling down deletes replicas with their claims; the rest hold all the data.
        source: 'internal/controller/cluster_controller.go: reconcile'
        basis: inferred
        examples:
          - edit: {spec.instances: 2, spec.storage.size: 20Gi, spec.postgresql.parameters.work_mem: 8MB}

    apart:
      - paths: [spec.postgresql.parameters]
        then: [spec.imageName]
        versions: '<1.28'
        effect: refused
        does: is refused, because spec.imageName changes too
        why: The operator's webhook takes only one of the two at a time.
        fix: &parametersFirst Change the parameters, wait until the cluster is healthy, then change the image.
        source: validateConfigurationChange
        examples:
          - edit: &both {spec.imageName: 'postgresql:16.6', spec.postgresql.parameters.work_mem: 8MB}

      - paths: [spec.postgresql.parameters]
        then: [spec.imageName]
        versions: '>=1.28'
        when: after.spec.?primaryUpdateMethod.orValue('') == 'switchover'
        effect: refused
        does: is refused, because spec.imageName changes too
        why: With primaryUpdateMethod switchover, the operator's webhook takes only one of the two at a time.
        fix: *parametersFirst
        source: validateConfigurationChange
        examples:
          - given: {spec.primaryUpdateMethod: switchover}
            edit: *both

    upgrades:
      - effect: rolls
        why: Each pod gets its instance manager from the operator's image.
        fix: Set ENABLE_INSTANCE_MANAGER_INPLACE_UPDATES in the operator's configuration to update it with no restart.
        source: docs/src/installation_upgrade.md
        examples:
          - {from: 1.29.0}

    removal:
      - effect: deletes
        does: deletes its claims, with their data
        why: The cluster owns its claims.
        fix: Take a backup first, or hibernate the cluster with the annotation cnpg.io/hibernation.
        source: pkg/reconciler/persistentvolumeclaim/build.go
        basis: inferred
        examples:
          - {}
