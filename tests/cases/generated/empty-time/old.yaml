apiVersion: v1
kind: Event
metadata: {name: started}
involvedObject: {kind: Pod, name: web, namespace: default}
firstTimestamp: "2024-05-06T07:08:09Z"
