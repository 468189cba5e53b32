apiVersion: v1
kind: configmap
metadata: {name: settings}
data: {level: debug}
