profileVersion: 1
name: rabbitmq
title: RabbitMQ Cluster Operator
repository: github.com/rabbitmq/cluster-operator
studied: {oldest: 2.15.0, newest: 2.22.3}

operator:
  images: [rabbitmq/cluster-operator, rabbitmqoperator/cluster-operator, rabbitmq-cluster-operator]

# Files are under internal/.
resources:
  - group: rabbitmq.com
    kinds: [RabbitmqCluster]
    children: {label: app.kubernetes.io/name, kinds: [StatefulSet.apps]}
    reaches:
      - {path: spec.replicas, child: StatefulSet, named: '{name}-server', at: spec.replicas}
      - path: spec.resources
        child: StatefulSet
        named: '{name}-server'
        at: spec.template.spec.containers[name=rabbitmq].resources
      - path: spec.persistence.storageClassName
        child: StatefulSet
        named: '{name}-server'
        at: spec.volumeClaimTemplates[name=persistence].spec.storageClassName
    defaults: {spec.replicas: 1, spec.persistence.storage: 10Gi}
    downtime: after.spec.replicas == 1

    let:
      beforeZero: before.metadata.?annotations.orValue({})[?'rabbitmq.com/before-zero-replicas-configured'].orValue('')

    sample:
      apiVersion: rabbitmq.com/v1beta1
      kind: RabbitmqCluster
      metadata: {name: jobs}
      spec: {replicas: 3}

    edits:
      - paths: [spec.replicas]
        versions: '>=2.16'
        when: new == 0
        effect: rolls
        severity: warning
        does: stops every node
        why: The claims stay, and the cluster can come back only at its former size.
        source: 'controller/reconcile_scale_zero.go: ScaleToZero'
        examples:
          - edit: {spec.replicas: 0}

      - paths: [spec.replicas]
        when: new < old || (old == 0 && beforeZero != '' && beforeZero != string(new))
        effect: refused
        does: is stored, and then refused
        why: >-
          The operator does not scale down, nor come back from 0 at another size. Until replicas is back, no other edit reaches
          the StatefulSet.
        fix: Put replicas back. For fewer nodes, move the queues to a new cluster.
        source: 'controller/reconcile_scale_down.go: scaleDown'
        examples:
          - edit: {spec.replicas: 1}

      - paths: [spec.persistence.storage]
        when: quantity(string(new)).isLessThan(quantity(string(old))) || quantity(string(old)) == quantity('0')
        effect: refused
        does: is stored, and then refused
        why: >-
          The operator neither shrinks volumes nor adds them to a cluster that has none. Until the size is back, no other edit
          reaches the StatefulSet.
        fix: Put the size back. For other storage, move the queues to a new cluster.
        source: 'scaling/scaling.go: Scale'
        examples:
          - edit: {spec.persistence.storage: 5Gi}
          - {given: {spec.persistence.storage: '0'}, edit: {spec.persistence.storage: 5Gi}}

      - paths: [spec.persistence.storage]
        when: before.spec.persistence.?storageClassName.orValue('') in fixedClasses
        effect: breaks
        severity: error
        does: leaves the pods with no StatefulSet, because the storage class does not allow expansion
        why: The operator deletes the StatefulSet, keeping its pods, and only then finds that it cannot resize the claims.
        fix: Set allowVolumeExpansion on the class if its driver can expand, or keep the size.
        source: 'scaling/scaling.go: Scale'
        examples:
          - given: {spec.persistence.storageClassName: local}
            edit: {spec.persistence.storage: 20Gi}
            state: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}}]

      - paths: [spec.persistence.storageClassName, spec.override.statefulSet.spec.selector, spec.override.statefulSet.spec.serviceName]
        effect: ignored
        why: The operator sets this only when it creates the StatefulSet.
        fix: Move the queues to a new cluster.
        source: 'resource/statefulset.go: Build, Update'
        examples:
          - edit: {spec.persistence.storageClassName: fast}

      - paths: [spec.override.statefulSet.spec.podManagementPolicy]
        when: "new != null && new != (old == null ? 'Parallel' : old)"
        effect: refused
        does: is stored, and then refused
        why: The operator copies it to the StatefulSet, where the server does not let it change.
        fix: Apply the edit, then delete StatefulSet {name}-server with --cascade=orphan.
        source: 'resource/statefulset.go: applyStsOverride'
        basis: inferred
        examples:
          - edit: {spec.override.statefulSet.spec.podManagementPolicy: OrderedReady}

      - paths:
          - spec.image
          - spec.resources
          - spec.affinity
          - spec.tolerations
          - spec.imagePullSecrets
          - spec.terminationGracePeriodSeconds
          - spec.tls
          - spec.rabbitmq.additionalConfig
          - spec.rabbitmq.advancedConfig
          - spec.rabbitmq.envConfig
          - spec.override.statefulSet.spec.template
        effect: rolls
        why: It changes the pod template, or a configuration that the nodes read at start.
        source: 'resource/statefulset.go: Update; controller/reconcile_rabbitmq_configurations.go'
        examples:
          - edit: {spec.image: 'rabbitmq:4.1'}

      - paths: [spec.replicas, spec.persistence.storage, spec.service, spec.override.service, spec.rabbitmq.additionalPlugins]
        effect: in-place
        why: For a larger size the operator resizes the claims, and replaces the StatefulSet while its pods keep running.
        source: 'scaling/scaling.go: Scale; controller/reconcile_cli.go'
        examples:
          - edit: {spec.replicas: 5, spec.persistence.storage: 20Gi}

    upgrades:
      - effect: rolls
        severity: note
        does: may roll its pods
        why: The new operator renders the pod template again.
        fix: Label the cluster with rabbitmq.com/pauseReconciliation=true to choose the moment.
        source: 'resource/statefulset.go: Update'
        basis: inferred
        examples:
          - {from: 2.21.0}

    removal:
      - when: quantity(string(before.spec.persistence.storage)).isGreaterThan(quantity('0'))
        effect: deletes
        does: deletes its claims, with their data
        why: The cluster owns its claims.
        fix: Drain the queues and export the definitions first.
        source: 'resource/statefulset.go: persistentVolumeClaim'
        examples:
          - {}
