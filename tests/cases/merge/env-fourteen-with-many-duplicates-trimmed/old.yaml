apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
        - name: app
          image: example/app:1.0
          env:
            - {name: V03, value: "a0"}
            - {name: V00, value: "a1"}
            - {name: V03, value: "a2"}
            - {name: V06, value: "a3"}
            - {name: V04, value: "a4"}
            - {name: V02, value: "a5"}
            - {name: V06, value: "a6"}
            - {name: V02, value: "a7"}
            - {name: V01, value: "a8"}
            - {name: V02, value: "a9"}
            - {name: V07, value: "a10"}
            - {name: V02, value: "a11"}
            - {name: V02, value: "a12"}
            - {name: V00, value: "a13"}
