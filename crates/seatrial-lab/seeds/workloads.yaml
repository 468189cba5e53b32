# Valid manifests that generated updates start from. Between them they use most fields, whose values mutations borrow.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web, tier: front}
  annotations: {example.com/owner: shop}
spec:
  replicas: 3
  minReadySeconds: 5
  selector: {matchLabels: {app: web}}
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 10%}}
  template:
    metadata:
      labels: {app: web, version: v1}
      annotations: {checksum/config: 5f2a}
    spec:
      serviceAccountName: web
      imagePullSecrets: [{name: registry}, {name: mirror}]
      securityContext: {runAsUser: 1000, runAsNonRoot: true, fsGroup: 2000, seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - {name: migrate, image: example/migrate:2, command: [migrate], args: [--up]}
      containers:
        - name: web
          image: example/web:1.0
          ports: [{name: http, containerPort: 8080}, {name: metrics, containerPort: 9090, protocol: TCP}]
          env:
            - {name: MODE, value: production}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}
            - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level, optional: true}}}
          envFrom: [{configMapRef: {name: settings}, prefix: APP_}, {secretRef: {name: db}}]
          resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {cpu: 1, memory: 0.5Gi}}
          readinessProbe: {httpGet: {path: /ready, port: http, httpHeaders: [{name: X-Probe, value: ready}]}}
          livenessProbe: {tcpSocket: {port: 8080}, periodSeconds: 20}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}}
          volumeMounts: [{name: config, mountPath: /etc/web, readOnly: true}, {name: data, mountPath: /tmp, subPath: web}]
        - {name: proxy, image: example/proxy}
      volumes:
        - {name: config, configMap: {name: settings, items: [{key: level, path: level.txt, mode: 256}]}}
        - {name: data, emptyDir: {sizeLimit: 1Gi}}
        - {name: certs, secret: {secretName: tls}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: placed}
spec:
  selector:
    matchExpressions: [{key: app, operator: In, values: [web, api]}]
  strategy: {type: Recreate}
  template:
    metadata: {labels: {app: api}}
    spec:
      nodeSelector: {kubernetes.io/os: linux}
      tolerations:
        - {key: dedicated, operator: Equal, value: api, effect: NoSchedule}
        - {key: example.com/draining, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: api}}}
        - {maxSkew: 2, topologyKey: host, whenUnsatisfiable: ScheduleAnyway, matchLabelKeys: [version], labelSelector: {}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: zone, operator: In, values: [a, b]}]
                matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, preference: {matchExpressions: [{key: disk, operator: Exists}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: zone, namespaces: [shop], labelSelector: {matchLabels: {app: cache}}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, podAffinityTerm: {topologyKey: host, labelSelector: {matchLabels: {app: api}}}}
      hostAliases: [{ip: 192.0.2.1, hostnames: [db.example]}, {ip: 192.0.2.2, hostnames: [cache.example]}]
      dnsConfig: {nameservers: [192.0.2.53], searches: [shop.example], options: [{name: ndots, value: "2"}]}
      readinessGates: [{conditionType: example.com/registered}]
      containers:
        - name: api
          image: example/api:latest
          env: [{name: A, value: "1"}, {name: B, value: $(A)}, {name: C, value: "3"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  replicas: 3
  selector: {matchLabels: {app: db}}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 60
      initContainers:
        - {name: backup, image: example/backup:1, restartPolicy: Always, startupProbe: {grpc: {port: 7000}}}
      containers:
        - name: db
          image: example/db:16
          ports: [{name: sql, containerPort: 5432}]
          env: [{name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}]
          resources: {limits: {memory: 1Gi, hugepages-2Mi: 64Mi, example.com/disk: 1}}
          resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
          volumeMounts: [{name: data, mountPath: /var/lib/db}]
          volumeDevices: [{name: raw, devicePath: /dev/raw}]
  volumeClaimTemplates:
    - metadata: {name: data, labels: {app: db}}
      spec: {accessModes: [ReadWriteOnce], storageClassName: elastic, resources: {requests: {storage: 10Gi}}}
    - metadata: {name: raw}
      spec: {accessModes: [ReadWriteOncePod], volumeMode: Block, resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 10%}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      os: {name: linux}
      securityContext:
        sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
        appArmorProfile: {type: Localhost, localhostProfile: agent}
      containers:
        - name: agent
          image: example/agent:3
          ports: [{containerPort: 9100, hostPort: 9100}, {containerPort: 53, protocol: UDP}]
          securityContext: {privileged: true, seccompProfile: {type: Localhost, localhostProfile: agent.json}}
          volumeMounts: [{name: config, mountPath: /host, mountPropagation: HostToContainer}]
      volumes:
        - {name: config, hostPath: {path: /var/log, type: Directory}}
        - name: identity
          projected:
            sources:
              - serviceAccountToken: {path: token, audience: vault}
              - configMap: {name: settings}
              - secret: {name: tls, items: [{key: ca.crt, path: ca.crt}]}
              - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
        - name: limits
          downwardAPI: {items: [{path: cpu, resourceFieldRef: {containerName: agent, resource: limits.cpu}}]}
        - {name: keys, csi: {driver: keys.example.com, nodePublishSecretRef: {name: db}, volumeAttributes: {class: a}}}
        - name: scratch
          ephemeral:
            volumeClaimTemplate:
              spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: workers}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
      resources: {limits: {cpu: 2, memory: 2Gi}}
      containers: [{name: worker, image: example/worker:1, resources: {claims: [{name: gpu}]}}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy}
spec:
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: example/web:1.0}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: disks}
template:
  spec:
    containers: [{name: web, image: example/web:1.0}]
    volumes:
      - {name: claim, persistentVolumeClaim: {claimName: uploads}}
      - {name: nfs, nfs: {server: files.example, path: /export}}
      - {name: iscsi, iscsi: {targetPortal: 192.0.2.9:3260, iqn: "iqn.2001-04.com.example:disk", lun: 1}}
      - {name: fc, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
      - {name: rbd, rbd: {monitors: [192.0.2.9:6789], image: disk}}
      - {name: azure, azureDisk: {diskName: disk, diskURI: https://disks.example/disk.vhd}}
      - {name: quobyte, quobyte: {registry: registry.example:7861, volume: disk}}
      - {name: flocker, flocker: {datasetName: disk}}
      - {name: scaleio, scaleIO: {gateway: gateway.example, system: a, volumeName: disk, secretRef: {name: db}}}
      - {name: storageos, storageos: {volumeName: disk}}
---
apiVersion: v1
kind: Pod
metadata: {name: toolbox, labels: {app: web, version: v1}}
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 3600
  tolerations: [{key: dedicated, operator: Exists}]
  containers:
    - name: shell
      image: example/shell:1
      command: [sleep, infinity]
      env: [{name: TERM, value: xterm}]
      resources: {limits: {cpu: 500m}}
      lifecycle: {preStop: {sleep: {seconds: 5}}}
      volumeMounts: [{name: data, mountPath: /data}]
  volumes: [{name: data}]
---
apiVersion: v1
kind: Pod
metadata: {name: waiting}
spec:
  schedulingGates: [{name: example.com/quota}, {name: example.com/review}]
  nodeSelector: {disk: ssd}
  containers: [{name: web, image: example/web:1.0}]
---
apiVersion: v1
kind: Pod
metadata:
  name: confined
  annotations:
    container.apparmor.security.beta.kubernetes.io/prepare: unconfined
    container.apparmor.security.beta.kubernetes.io/web: localhost/web
    container.apparmor.security.beta.kubernetes.io/proxy: runtime/default
spec:
  securityContext: {appArmorProfile: {type: RuntimeDefault}}
  initContainers: [{name: prepare, image: example/prepare:1}]
  containers:
    - {name: web, image: example/web:1.0}
    - {name: proxy, image: example/proxy:1}
    - {name: logs, image: example/logs:1}
---
apiVersion: v1
kind: Pod
metadata: {name: trainer}
spec:
  resourceClaims: [{name: gpu, resourceClaimName: gpu}]
  initContainers:
    - {name: format, image: example/format:1, volumeDevices: [{name: raw, devicePath: /dev/raw}]}
  containers:
    - name: train
      image: example/train:1
      resources: {claims: [{name: gpu}]}
      volumeDevices: [{name: raw, devicePath: /dev/raw}]
  volumes: [{name: raw, persistentVolumeClaim: {claimName: raw}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: OnFailure
      containers: [{name: migrate, image: example/migrate:2, env: [{name: STEP, value: "4"}]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards, labels: {app: shards}}
spec:
  suspend: true
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  managedBy: example.com/queue
  successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: shard, operator: In, values: [2, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template:
    metadata: {labels: {app: shards}}
    spec:
      restartPolicy: Never
      nodeSelector: {pool: batch}
      containers: [{name: shard, image: example/shard:1}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: adopting}
spec:
  manualSelector: true
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {restartPolicy: Never, containers: [{name: web, image: example/web:1.0}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "*/15 6-18 * * mon-fri"
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata: {labels: {app: report}}
    spec:
      activeDeadlineSeconds: 300
      template:
        spec:
          restartPolicy: Never
          containers: [{name: report, image: example/report:1, args: [--daily]}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: shards}
spec:
  schedule: "@hourly"
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 4
      backoffLimitPerIndex: 1
      template:
        spec:
          restartPolicy: Never
          initContainers:
            - {name: format, image: example/format:1, volumeDevices: [{name: raw, devicePath: /dev/raw}]}
          containers:
            - {name: shard, image: example/shard:1, volumeDevices: [{name: raw, devicePath: /dev/raw}]}
          volumes: [{name: raw, persistentVolumeClaim: {claimName: raw}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 1k}}}
    - type: ContainerResource
      containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 500Mi}}
    - type: Object
      object: {describedObject: {kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 10}}
    - type: External
      external: {metric: {name: queue, selector: {matchLabels: {queue: a}}}, target: {type: Value, value: 30}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 120, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 5
  targetCPUUtilizationPercentage: 60
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 50%
  selector: {matchLabels: {app: web}}
