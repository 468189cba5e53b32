apiVersion: v1
kind: Node
metadata: {name: worker}
spec: {taints: [{key: dedicated, effect: NoExecute, timeAdded: "2024-05-06T07:08:09Z"}]}
