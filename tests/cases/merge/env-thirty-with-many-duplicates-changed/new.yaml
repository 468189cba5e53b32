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
            - {name: V12, value: "a0"}
            - {name: V09, value: "a1"}
            - {name: V00, value: "a2"}
            - {name: V11, value: "a3"}
            - {name: V13, value: "a4"}
            - {name: V05, value: "a5"}
            - {name: V04, value: "a6"}
            - {name: V08, value: "a7"}
            - {name: V02, value: "a8"}
            - {name: V10, value: "a9"}
            - {name: V09, value: "a10"}
            - {name: V19, value: "a11"}
            - {name: V18, value: "a12"}
            - {name: V00, value: "a13"}
            - {name: V19, value: "a14"}
            - {name: V10, value: "a15"}
            - {name: V02, value: "new"}
            - {name: V09, value: "a17"}
            - {name: V11, value: "a18"}
            - {name: V09, value: "a19"}
            - {name: V15, value: "a20"}
            - {name: V10, value: "a21"}
            - {name: V05, value: "a22"}
            - {name: V15, value: "a23"}
            - {name: V15, value: "a24"}
            - {name: V05, value: "a25"}
            - {name: V01, value: "a26"}
            - {name: V08, value: "a27"}
            - {name: V00, value: "a28"}
            - {name: V11, value: "a29"}
