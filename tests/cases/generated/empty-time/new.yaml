apiVersion: v1
kind: Node
metadata: {name: worker}
spec: {taints: [{key: dedicated, effect: NoExecute, timeAdded: ""}]}
