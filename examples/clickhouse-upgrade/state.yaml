apiVersion: clickhouse.altinity.com/v1
kind: ClickHouseInstallation
metadata:
  name: metrics
  annotations:
    meta.helm.sh/release-name: metrics
spec:
  defaults:
    templates: {dataVolumeClaimTemplate: data}
  configuration:
    clusters: [{name: main}]
  templates:
    volumeClaimTemplates:
      - name: data
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 50Gi}
