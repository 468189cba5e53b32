# Source: case/templates/all.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {release: '2'}
