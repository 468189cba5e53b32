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
            - {name: V00, value: "a0"}
            - {name: V17, value: "a1"}
            - {name: V13, value: "a2"}
            - {name: V11, value: "a3"}
            - {name: V12, value: "a4"}
            - {name: V18, value: "a5"}
            - {name: V00, value: "a6"}
            - {name: V14, value: "a7"}
            - {name: V01, value: "a8"}
            - {name: V05, value: "a9"}
            - {name: V19, value: "a10"}
            - {name: V06, value: "a11"}
            - {name: V03, value: "a12"}
            - {name: V07, value: "a13"}
            - {name: V14, value: "a14"}
            - {name: V11, value: "a15"}
            - {name: V16, value: "a16"}
            - {name: V11, value: "a17"}
            - {name: V16, value: "a18"}
            - {name: V08, value: "a19"}
            - {name: V14, value: "a20"}
            - {name: V03, value: "a21"}
            - {name: V18, value: "a22"}
            - {name: V11, value: "a23"}
            - {name: V09, value: "a24"}
            - {name: V01, value: "a25"}
            - {name: V13, value: "a26"}
            - {name: V02, value: "a27"}
            - {name: V06, value: "a28"}
            - {name: V10, value: "a29"}
