profileVersion: 1
name: strimzi
title: Strimzi
repository: github.com/strimzi/strimzi-kafka-operator
studied: {oldest: 0.11.0, newest: 1.2.0}

operator:
  images: [strimzi/operator, strimzi/cluster-operator]
  # The entity operator runs the same image.
  when: >-
    'STRIMZI_KAFKA_IMAGES' in env || workload.metadata.name.contains('cluster-operator') ||
    workload.spec.template.?metadata.?labels.orValue({})[?'strimzi.io/kind'].orValue('') == 'cluster-operator'
  watches: >-
    'STRIMZI_NAMESPACE' in env ? env.STRIMZI_NAMESPACE.split(',').exists(name, name.trim() in ['*', resourceNamespace]) :
    workload.metadata.?namespace.orValue('default') == resourceNamespace

# Classes are under cluster-operator/src/main/java/io/strimzi/operator/cluster/.
resources:
  - group: kafka.strimzi.io
    kinds: [Kafka, KafkaNodePool]
    apiVersions: {v1alpha1: '<0.23', v1beta1: '>=0.12 <0.23', v1beta2: '>=0.22 <1', v1: '>=0.49'}
    versionInStatus: [status.operatorLastSuccessfulVersion]
    reads: [{kind: Kafka.kafka.strimzi.io}, {kind: KafkaNodePool.kafka.strimzi.io}]
    children: {label: strimzi.io/cluster, kinds: [StatefulSet.apps]}
    reaches:
      - {path: spec.kafka.replicas, child: StatefulSet, named: '{name}-kafka', at: spec.replicas}
      - {path: spec.zookeeper.replicas, child: StatefulSet, named: '{name}-zookeeper', at: spec.replicas}
    downtime: after.spec.?replicas.orValue(after.spec.?kafka.?replicas.orValue(0)) == 1

    # A pair holds the value before the update, then the value after it.
    let:
      cluster: >-
        after.kind == 'Kafka' ? after.metadata.name : after.metadata.?labels.orValue({})[?'strimzi.io/cluster'].orValue('')
      kafkas: >-
        after.kind == 'Kafka' ? [after] :
        others.filter(o, o.kind == 'Kafka' && o.metadata.name == cluster && o.metadata.namespace == after.metadata.namespace)
      skipsCheck: >-
        kafkas.exists(k, k.metadata.?annotations.orValue({})[?'strimzi.io/skip-broker-scaledown-check'].orValue('') == 'true')
      drainsFirst: kafkas.exists(k, k.spec.?cruiseControl.?autoRebalance.orValue([]).exists(r, r.mode == 'remove-brokers'))
      roles: "[before, after].map(r, r.?spec.?roles.orValue(['broker']))"
      volumes: "[old, new].map(s, s == null ? [] : s.type == 'jbod' ? s.?volumes.orValue([]) : [s])"
      # The volumes that are on both sides, as pairs.
      kept: >-
        volumes[0].map(was, volumes[1].filter(v, old.type != 'jbod' || v.?id.orValue(0) == was.?id.orValue(0)).map(v, [was, v]))
          .flatten()
      storedVolumes: "[before.spec.storage].map(s, s.type == 'jbod' ? s.?volumes.orValue([]) : [s])[0]"
      needsRackVolume: >-
        [before, after].map(r, has(r.spec.kafka.rack) ||
          (type(r.spec.kafka.listeners) == map && r.spec.kafka.listeners.?external.?type.orValue('') == 'nodeport'))
      # Listeners were a map by name, and later became a list.
      listeners: >-
        [old, new].map(all, all == null ? [] : type(all) == map ?
          all.map(name, {'name': name, 'type': all[name].?type.orValue('internal')}) :
          all.map(l, {'name': l.name, 'type': l.type}))
      addsRoute: listeners[1].exists(l, l.type == 'route') && !listeners[0].exists(l, l.type == 'route')
      dropped: listeners[0].filter(l, !(l in listeners[1])).map(l, l.type)
      shipped: >-
        {'0.38.0': '3.5.0 3.5.1 3.6.0', '0.39.0': '3.5.0 3.5.1 3.5.2 3.6.0 3.6.1', '0.40.0': '3.6.0 3.6.1 3.7.0',
         '0.41.0': '3.6.0 3.6.1 3.6.2 3.7.0', '0.42.0': '3.6.0 3.6.1 3.6.2 3.7.0 3.7.1', '0.43.0': '3.7.0 3.7.1 3.8.0',
         '0.44.0': '3.7.0 3.7.1 3.8.0', '0.45.0': '3.8.0 3.8.1 3.9.0', '0.45.1': '3.8.0 3.8.1 3.9.0 3.9.1',
         '0.45.2': '3.8.0 3.8.1 3.9.0 3.9.1 3.9.2', '0.46.0': '3.9.0 4.0.0', '0.46.1': '3.9.0 4.0.0',
         '0.47.0': '3.9.0 3.9.1 4.0.0', '0.48.0': '4.0.0 4.1.0', '0.49.0': '4.0.0 4.0.1 4.1.0 4.1.1',
         '0.49.1': '4.0.0 4.0.1 4.1.0 4.1.1', '0.50.0': '4.0.0 4.0.1 4.1.0 4.1.1', '0.50.1': '4.0.0 4.0.1 4.1.0 4.1.1',
         '0.51.0': '4.1.0 4.1.1 4.2.0', '1.0.0': '4.1.0 4.1.1 4.1.2 4.2.0', '1.0.1': '4.1.0 4.1.1 4.1.2 4.2.0',
         '1.1.0': '4.2.0 4.2.1 4.3.0', '1.2.0': '4.2.0 4.2.1 4.3.0 4.3.1'}
      notShipped: >-
        after.spec.?kafka.?version.hasValue() && (operator.version in shipped ?
          !(string(after.spec.kafka.version) in shipped[operator.version].split(' ')) :
          after.apiVersion.endsWith('/v1') && string(after.spec.kafka.version).matches('^[0-3][.]'))

    sample:
      apiVersion: kafka.strimzi.io/v1
      kind: KafkaNodePool
      metadata: {name: brokers, labels: {strimzi.io/cluster: stream}}
      spec:
        replicas: 3
        roles: [broker]
        storage:
          type: jbod
          volumes:
            - {id: 0, type: persistent-claim, size: 100Gi, deleteClaim: true}
            - {id: 1, type: persistent-claim, size: 100Gi}

    edits:
      - paths:
          - spec.storage.deleteClaim
          - spec.storage.volumes[id].deleteClaim
          - spec.kafka.storage.deleteClaim
          - spec.kafka.storage.volumes[id].deleteClaim
          - spec.zookeeper.storage.deleteClaim
        when: "!changed.exists(p, p.endsWith('storage.type'))"
        effect: in-place
        source: StorageDiff; annotateDeleteClaim (0.11)
        examples:
          - edit: {'spec.storage.volumes[id=0].deleteClaim': false}

      - paths: [spec.kafka.storage, spec.zookeeper.storage]
        versions: '<0.12'
        effect: ignored
        why: >-
          The operator puts the old claim templates back and logs a line. If the StatefulSet is ever deleted, the pods start
          on whatever claims the new storage names, which are empty after a change of type.
        fix: Put the old storage back. To change it, build a second cluster and mirror to it.
        source: KafkaSetOperator.shouldIncrementGeneration; ZookeeperSetOperator.shouldIncrementGeneration
        examples:
          - given: &early
              apiVersion: kafka.strimzi.io/v1alpha1
              kind: Kafka
              spec:
                kafka: {replicas: 3, listeners: {external: {type: nodeport}}, storage: {type: persistent-claim, size: 100Gi}}
            edit: {spec.kafka.storage.size: 200Gi}

      - paths: [spec.kafka.storage, spec.kafka.replicas]
        when: "after.metadata.?annotations.orValue({})[?'strimzi.io/node-pools'].orValue('') == 'enabled'"
        effect: ignored
        severity: note
        does: has no effect, because the cluster uses node pools
        why: Each KafkaNodePool has its own storage and replicas.
        fix: Edit the pool.
        source: KafkaPool.fromCrd
        examples:
          - given: {kind: Kafka, 'metadata.annotations["strimzi.io/node-pools"]': enabled}
            edit: {spec.kafka.replicas: 1}

      - paths: &storage [spec.storage, spec.kafka.storage, spec.zookeeper.storage]
        when: old != null && new != null && (old.type != new.type || kept.exists(v, v[0].type != v[1].type))
        effect: ignored
        does: is ignored, and loses the data if the workload is ever rebuilt
        why: >-
          The operator drops every storage change of an edit that changes a type. Only the workload remembers the old
          storage: if it is deleted, the nodes start on empty volumes, and old claims with deleteClaim: true are deleted.
        fix: &newPool >-
          Put the old storage back. Add a second pool with the new storage, move the partitions with a KafkaRebalance in
          mode remove-brokers, scale the old pool to 0, and only then delete it.
        source: StorageDiff; KafkaPool.fromCrd; deletePersistentClaims
        examples:
          - edit: {spec.storage: {type: persistent-claim, size: 100Gi}}

      - paths: *storage
        when: >-
          old != null && new != null && kept.exists(v,
            v[0].?class.orValue('') != v[1].?class.orValue('') || v[0].?selector.orValue({}) != v[1].?selector.orValue({}) ||
            v[0].?id.orValue(-1) != v[1].?id.orValue(-1) || v[0].?sizeLimit.orValue('') != v[1].?sizeLimit.orValue('') ||
            (has(v[0].size) && has(v[1].size) && quantity(string(v[1].size)).isLessThan(quantity(string(v[0].size)))))
        effect: ignored
        why: >-
          A volume's class and selector cannot change, and its size cannot shrink. One such change makes the operator drop
          every storage change of the edit.
        fix: *newPool
        source: StorageDiff; KafkaPool.fromCrd
        examples:
          - edit: {'spec.storage.volumes[id=0].size': 50Gi}
          - edit: {'spec.storage.volumes[id=0].class': fast, 'spec.storage.volumes[id=1]': null}

      - paths: *storage
        when: >-
          volumes[1].filter(v, has(v.kraftMetadata)).size() > 1 ||
          volumes[1].exists(v, volumes[1].filter(other, other.?id.orValue(0) == v.?id.orValue(0)).size() > 1)
        effect: ignored
        why: Two volumes share an id, or both have kraftMetadata, so the operator drops every storage change of the edit.
        fix: Give each volume its own id, and kraftMetadata to one volume only.
        source: StorageDiff
        examples:
          - edit: {'spec.storage.volumes[id=0].kraftMetadata': shared, 'spec.storage.volumes[id=1].kraftMetadata': shared}
          - edit: {'spec.storage.volumes[id=1].id': 0}

      - paths: &volume ['spec.storage.volumes[id]', 'spec.kafka.storage.volumes[id]']
        when: new == null && (old.?deleteClaim.orValue(false) || old.type == 'ephemeral')
        effect: deletes
        does: removes a volume and deletes its data
        why: A volume is known by its id. The operator rolls the pods without checking for partitions, then deletes the claims.
        fix: &emptyFirst >-
          Empty the volume first with a KafkaRebalance in mode remove-disks, and set `deleteClaim: false` in an earlier edit.
        source: StorageDiff; PvcReconciler.deletePersistentClaims
        examples:
          - edit: {'spec.storage.volumes[id=0].id': 2}

      - paths: *volume
        when: new == null
        effect: abandons
        does: removes a volume and abandons its data
        why: A volume is known by its id. The operator rolls the pods without checking for partitions; the claims stay.
        fix: Empty the volume first with a KafkaRebalance in mode remove-disks.
        source: StorageDiff; PvcReconciler.deletePersistentClaims
        examples:
          - edit: {'spec.storage.volumes[id=1]': null}

      - paths: *volume
        when: old == null
        effect: rolls
        does: adds claims and rolls the pods
        why: Each pod must mount the new volume.
        source: StorageDiff
        examples:
          - edit: {'spec.storage.volumes[id=2]': {id: 2, type: persistent-claim, size: 10Gi}}

      - paths: *storage
        when: >-
          old != null && new != null && kept.exists(v, has(v[0].size) && has(v[1].size) &&
            quantity(string(v[1].size)).isGreaterThan(quantity(string(v[0].size))) && v[0].?class.orValue('') in fixedClasses)
        effect: ignored
        does: is ignored, because the storage class does not allow expansion
        why: The operator logs a warning and leaves the claims as they are.
        fix: Set allowVolumeExpansion on the class if its driver can expand, or add a volume.
        source: PvcReconciler.resizePvc
        examples:
          - given: {'spec.storage.volumes[id=0].class': local}
            edit: &grow {'spec.storage.volumes[id=0].size': 200Gi}
            state: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}}]

      - paths:
          - spec.storage.size
          - spec.storage.volumes[id].size
          - spec.kafka.storage.size
          - spec.kafka.storage.volumes[id].size
          - spec.zookeeper.storage.size
        effect: rolls
        severity: note
        does: resizes the claims, and rolls the pods if their file systems need it
        why: This works only where the storage class allows expansion. Elsewhere the operator ignores it.
        source: PvcReconciler.resizePvc
        examples:
          - edit: *grow

      - paths: [spec.storage.kraftMetadata, 'spec.storage.volumes[id].kraftMetadata', spec.storage.volumeAttributesClass, 'spec.storage.volumes[id].volumeAttributesClass']
        effect: in-place
        source: StorageDiff
        examples:
          - edit: {'spec.storage.volumes[id=1].kraftMetadata': shared}

      - paths: [spec.replicas, spec.roles]
        when: >-
          key == 'roles' ? old != null && ('controller' in roles[0]) != ('controller' in roles[1]) : 'controller' in roles[0]
        effect: breaks
        does: changes the set of controllers, which the operator neither supports nor refuses
        why: The KRaft quorum is static, so the nodes disagree on its members and it can lose its majority.
        fix: Keep the controllers as they are. Scale brokers in a pool that has only the broker role.
        source: documentation/assemblies/deploying/assembly-kraft-mode.adoc
        basis: inferred
        examples:
          - {given: {spec.roles: [controller]}, edit: {spec.replicas: 5}}
          - edit: {spec.roles: [broker, controller]}

      # A pool with node ids in its status is already running.
      - paths: [spec.roles]
        when: >-
          old == null && 'controller' in new && others.exists(o, o.?status.?nodeIds.hasValue() &&
            'controller' in o.spec.?roles.orValue([]) && o.metadata.namespace == after.metadata.namespace &&
            o.metadata.?labels.orValue({})[?'strimzi.io/cluster'].orValue('') == cluster)
        onCreate: true
        effect: breaks
        does: adds controllers to a running cluster, which the operator neither supports nor refuses
        why: The KRaft quorum is static, so the nodes disagree on its members and it can lose its majority.
        fix: Give the new pool only the broker role.
        source: documentation/assemblies/deploying/assembly-kraft-mode.adoc
        basis: inferred
        examples:
          - given: {spec.roles: null}
            edit: {spec.roles: [broker, controller]}
            state:
              - apiVersion: kafka.strimzi.io/v1
                kind: KafkaNodePool
                metadata: {name: controllers, labels: {strimzi.io/cluster: stream}}
                spec: {roles: [controller]}
                status: {nodeIds: [0, 1, 2]}

      - paths: &brokers [spec.replicas, spec.kafka.replicas, spec.roles]
        versions: '<0.38'
        when: &fewer "old != null && new != null && (key == 'roles' ? 'broker' in old && !('broker' in new) : new < old)"
        effect: abandons
        does: &unchecked removes brokers with no check, so their partitions lose replicas
        why: The operator does not look at what those brokers hold. A partition with no other replica is lost.
        fix: &moveFirst Move the partitions off the highest-numbered brokers first, with a KafkaRebalance in mode remove-brokers or by hand.
        source: kafkaScaleDown; the range is from CHANGELOG.md
        examples:
          - {given: *early, edit: {spec.kafka.replicas: 2}}

      - paths: *brokers
        when: "skipsCheck && old != null && new != null && (key == 'roles' ? 'broker' in old && !('broker' in new) : new < old)"
        effect: abandons
        does: *unchecked
        why: The Kafka resource has the annotation strimzi.io/skip-broker-scaledown-check.
        fix: *moveFirst
        source: KafkaClusterCreator.brokerRemovalCheck
        examples:
          - edit: {spec.replicas: 2}
            state:
              - apiVersion: kafka.strimzi.io/v1
                kind: Kafka
                metadata: {name: stream, annotations: {strimzi.io/skip-broker-scaledown-check: 'true'}}

      - paths: [spec.replicas]
        when: drainsFirst
        effect: in-place
        why: The operator moves the partitions itself before it removes a broker.
        source: 'CHANGELOG.md: auto-rebalancing'
        examples:
          - edit: {spec.replicas: 2}
            state:
              - apiVersion: kafka.strimzi.io/v1
                kind: Kafka
                metadata: {name: stream}
                spec: {cruiseControl: {autoRebalance: [{mode: remove-brokers}]}}

      - paths: *brokers
        when: *fewer
        effect: deferred
        severity: warning
        does: is ignored for as long as those brokers hold partitions
        why: The operator checks the brokers that would go, and keeps them while they are in use.
        fix: *moveFirst
        source: KafkaClusterCreator.brokerRemovalCheck
        examples:
          - edit: {spec.replicas: 2}
          - {given: {spec.roles: [broker, controller]}, edit: {spec.roles: [controller]}}

      - paths: [spec.replicas, spec.kafka.replicas]
        effect: in-place
        why: New brokers start empty; partitions do not move.
        source: kafkaScaleUp (0.11); KafkaReconciler.podSet
        examples:
          - edit: {spec.replicas: 4}

      - paths: [spec.roles]
        when: roles[0].all(role, role in roles[1]) && roles[1].all(role, role in roles[0])
        effect: in-place
        why: The order of roles means nothing.
        source: KafkaPool.fromCrd
        examples:
          - {given: {spec.roles: [broker, controller]}, edit: {spec.roles: [controller, broker]}}

      - paths: [spec.kafka.listeners]
        when: addsRoute && apiGroups != null && !('route.openshift.io' in apiGroups)
        onCreate: true
        effect: refused
        does: is refused, because the cluster has no OpenShift Route API
        why: With a listener of type route, each reconcile fails before it touches the pods, so no later edit arrives either.
        fix: Use a listener of type ingress, loadbalancer or nodeport.
        source: kafkaBootstrapRoute (0.11); KafkaListenersReconciler
        examples:
          - given: &kafka
              kind: Kafka
              spec: {kafka: {version: 4.3.0, listeners: [{name: external, type: nodeport, port: 9094}]}}
            edit: &route {'spec.kafka.listeners[name=external].type': route}
            apiGroups: [apps]

      - paths: [spec.kafka.listeners]
        when: addsRoute && apiGroups == null
        also: true
        effect: unknown
        does: adds a route listener, which works only where the OpenShift Route API is served
        why: Elsewhere each reconcile fails before it touches the pods.
        fix: Plan against the cluster, which shows whether it has that API.
        source: kafkaBootstrapRoute (0.11); KafkaListenersReconciler
        examples:
          - {given: *kafka, edit: *route}

      - paths: [spec.kafka.listeners]
        when: "'loadbalancer' in dropped"
        effect: deletes
        does: deletes a listener's load balancers, and their addresses with them
        why: The operator deletes the Services of a listener that is removed, renamed or given another type.
        fix: Add the new listener beside the old one, move the clients, then remove the old one.
        source: KafkaListenersReconciler
        basis: inferred
        examples:
          - {given: {kind: Kafka, spec.kafka.listeners: [{name: external, type: loadbalancer}]}, edit: *route}

      - paths: [spec.kafka.listeners]
        when: "'nodeport' in dropped"
        effect: rolls
        severity: warning
        does: rolls the brokers, and closes the old node ports
        why: The operator rewrites the listener's Services, so clients that use the node ports are cut off.
        fix: Add the new listener beside the old one, move the clients, then remove the old one.
        source: KafkaListenersReconciler
        basis: inferred
        examples:
          - {given: *kafka, edit: {'spec.kafka.listeners[name=external].type': internal}}

      - paths: [spec.kafka.config.*]
        when: >-
          new != null && key != 'zookeeper.connection.timeout.ms' &&
          key.matches('^(listeners|advertised[.]|broker[.]|listener[.]|host[.]name|port|inter[.]broker[.]listener[.]name|sasl[.]|' +
            'ssl[.]|security[.]|password[.]|log[.]dir|zookeeper[.]connect|zookeeper[.]set[.]acl|authorizer[.]|super[.]user)') &&
          (operator.version.startsWith('0.11.') || !(key in ['ssl.cipher.suites', 'ssl.protocol', 'ssl.enabled.protocols',
            'ssl.secure.random.implementation', 'sasl.server.max.receive.size', 'broker.session.timeout.ms',
            'broker.heartbeat.interval.ms']))
        onCreate: true
        effect: ignored
        does: &owned is ignored, because the operator owns that key
        why: &ownedWhy The operator drops such keys from the configuration, and logs a line.
        fix: &ownedFix Remove the key. Where the resource has a field for the setting, such as listeners or authorization, use that.
        source: AbstractConfiguration; KafkaClusterSpec.FORBIDDEN_PREFIXES
        examples:
          - {given: *kafka, edit: {'spec.kafka.config["log.dirs"]': /data}}

      - paths: [spec.kafka.config.*]
        versions: '>=0.30'
        when: >-
          new != null && !key.matches('^controller[.](socket[.]timeout|quorum[.](election[.](backoff[.]max|timeout)|fetch[.]timeout))[.]ms$') &&
          (key in ['cruise.control.metrics.topic', 'cruise.control.metrics.reporter.bootstrap.servers'] ||
           key.matches('^(node[.]id|process[.]roles|controller[.]|metadata[.]log[.]dir|zookeeper[.](ssl|clientCnxnSocket|metadata[.]migration))'))
        onCreate: true
        effect: ignored
        does: *owned
        why: *ownedWhy
        fix: *ownedFix
        source: KafkaClusterSpec.FORBIDDEN_PREFIXES
        examples:
          - {given: *kafka, edit: {'spec.kafka.config["process.roles"]': broker}}

      - paths: [spec.kafka.config.*]
        versions: '>=1.2'
        when: >-
          new != null && key.matches('^(prometheus[.]metrics[.]reporter[.]|cordoned[.]log[.]dirs|client[.]quota[.]callback[.]static[.]' +
            '(kafka[.]admin[.]|produce|fetch|storage[.]per[.]volume[.]limit[.]min[.]available[.]|excluded[.]principal[.]name[.]list))')
        onCreate: true
        effect: ignored
        does: *owned
        why: *ownedWhy
        fix: *ownedFix
        source: KafkaClusterSpec.FORBIDDEN_PREFIXES
        examples:
          - {given: *kafka, edit: {'spec.kafka.config["cordoned.log.dirs"]': /data}}

      - paths: [spec.kafka.config]
        effect: rolls
        severity: note
        does: rolls the brokers, unless Kafka can take it while running
        why: The operator applies dynamic settings in place, and restarts brokers for the others.
        source: KafkaRoller
        examples:
          - {given: *kafka, edit: {'spec.kafka.config["ssl.protocol"]': TLSv1.3, 'spec.kafka.config["num.partitions"]': 3}}

      - paths: [spec.kafka.version]
        when: notShipped
        onCreate: true
        effect: refused
        does: is refused, because this operator does not ship that Kafka version
        why: Each operator release has images for a few Kafka versions, and every reconcile fails with any other.
        fix: Choose a version from the operator's kafka-versions.yaml, or upgrade the operator first.
        source: KafkaVersion.Lookup; kafka-versions.yaml
        examples:
          - {given: *kafka, edit: {spec.kafka.version: 4.1.0}}

      - paths: [spec.kafka.version]
        versions: '>=1.1 <1.2.1'
        when: "!(operator.version in shipped) && new != null && !(string(new) in shipped['1.2.0'].split(' '))"
        effect: refused
        does: is refused by an operator that does not ship that Kafka version
        why: Each operator release has images for a few Kafka versions, and every reconcile fails with any other.
        fix: Choose a version from the operator's kafka-versions.yaml, or upgrade the operator first.
        source: KafkaVersion.Lookup; kafka-versions.yaml
        examples:
          - {version: 1.1.1, given: *kafka, edit: {spec.kafka.version: 4.4.0}}

      - paths:
          - spec.roles
          - spec.resources
          - spec.jvmOptions
          - spec.template.pod
          - spec.template.kafkaContainer
          - spec.kafka.version
          - spec.kafka.image
          - spec.kafka.listeners
          - spec.kafka.rack
          - spec.kafka.resources
          - spec.kafka.jvmOptions
          - spec.kafka.template.pod
          - spec.kafka.template.kafkaContainer
          - spec.zookeeper.resources
          - spec.zookeeper.jvmOptions
          - spec.zookeeper.template.pod
        effect: rolls
        why: The operator restarts the nodes one at a time.
        source: needsRollingUpdate (0.11); KafkaRoller
        basis: inferred
        examples:
          - edit: {spec.resources.requests.memory: 8Gi}
          - {given: *kafka, edit: {spec.kafka.version: 4.3.1}}

    apart:
      - paths: [spec.kafka.listeners, spec.kafka.rack]
        then: [spec.kafka.storage]
        versions: '<0.12'
        when: >-
          needsRackVolume == [true, false] &&
          changed.exists(p, p.startsWith('spec.kafka.storage') && !p.endsWith('deleteClaim'))
        effect: breaks
        severity: error
        does: leaves the first broker that is rolled unable to start, because spec.kafka.storage changes too
        why: >-
          To undo the storage change the operator restores the old mounts, among them rack-volume, which exists only with a
          nodeport listener or a rack. The broker's new pod is refused.
        fix: Put the old storage back, and change the listener or the rack in an edit of its own.
        source: KafkaSetOperator.revertVolumeChanges; StatefulSetOperator.revertStorageChanges
        examples:
          - given: *early
            edit: {spec.kafka.storage.size: 200Gi, spec.kafka.listeners.external.type: loadbalancer}

    upgrades:
      - paths: [spec.kafka.version]
        when: notShipped
        effect: refused
        does: stops reconciling it, because the new operator does not ship its spec.kafka.version
        why: Each operator release has images for a few Kafka versions, and every reconcile fails with any other.
        fix: First move Kafka to a version that both operator releases ship.
        source: KafkaVersion.Lookup; kafka-versions.yaml
        examples:
          - {from: 1.0.0, given: {kind: Kafka, spec.kafka.version: 4.1.0}}

      - versions: '>=0.46'
        paths: [spec.zookeeper]
        when: has(after.spec.zookeeper)
        effect: refused
        does: stops reconciling it, because it uses ZooKeeper
        why: Support for ZooKeeper, and for the migration from it, ends with 0.45.
        fix: Migrate to KRaft on 0.45 first.
        source: 'CHANGELOG.md: 0.46.0'
        examples:
          - {from: 0.45.0, given: {kind: Kafka, spec.zookeeper.replicas: 3}}

      - when: after.kind == 'Kafka'
        effect: rolls
        why: The brokers' image carries the operator's version in its tag.
        source: KafkaRoller
        basis: inferred
        examples:
          - {from: 1.1.0, given: *kafka}

      - effect: in-place
        why: A pool's pods roll with their Kafka.
        source: KafkaRoller
        basis: inferred
        examples:
          - {from: 1.1.0}

    removal:
      - when: >-
          before.kind == 'KafkaNodePool' && before.spec.replicas > 0 &&
          storedVolumes.exists(v, v.?deleteClaim.orValue(false) || v.type == 'ephemeral')
        effect: deletes
        does: removes the pool's nodes with no check for partitions, and deletes their storage
        why: &poolGone A pool is known by its name, and the check for brokers in use sees only the pools that remain.
        fix: &drainPool >-
          Keep the pool. Move its partitions with a KafkaRebalance in mode remove-brokers, scale it to 0, which the operator
          checks, and only then delete it.
        source: KafkaCluster.removedNodes
        basis: inferred
        examples:
          - {}

      - when: before.kind == 'KafkaNodePool' && before.spec.replicas > 0
        effect: abandons
        does: removes the pool's nodes with no check for partitions, and abandons their storage
        why: *poolGone
        fix: *drainPool
        source: KafkaCluster.removedNodes
        basis: inferred
        examples:
          - given: {'spec.storage.volumes[id=0].deleteClaim': false}

rehearsal:
  control: {kind: KafkaNodePool, path: spec.replicas, value: old + 1}
  # It also needs the STRIMZI_*_IMAGES maps of its Deployment.
  env: {STRIMZI_NAMESPACE: '{namespace}', STRIMZI_OPERATION_TIMEOUT_MS: '20000'}
  # Rolling, the scale-down check and the deletion of claims need a broker that answers.
  unreachable: [spec.roles, spec.resources, spec.jvmOptions, spec.kafka.config, spec.kafka.version]
