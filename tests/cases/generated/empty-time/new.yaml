apiVersion: v1
kind: Event
metadata: {name: started}
involvedObject: {kind: Pod, name: web, namespace: default}
firstTimestamp: ""
