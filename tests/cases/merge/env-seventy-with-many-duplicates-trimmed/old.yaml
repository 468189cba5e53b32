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
            - {name: V32, value: "a0"}
            - {name: V41, value: "a1"}
            - {name: V43, value: "a2"}
            - {name: V22, value: "a3"}
            - {name: V22, value: "a4"}
            - {name: V17, value: "a5"}
            - {name: V41, value: "a6"}
            - {name: V22, value: "a7"}
            - {name: V26, value: "a8"}
            - {name: V22, value: "a9"}
            - {name: V11, value: "a10"}
            - {name: V44, value: "a11"}
            - {name: V28, value: "a12"}
            - {name: V23, value: "a13"}
            - {name: V21, value: "a14"}
            - {name: V33, value: "a15"}
            - {name: V09, value: "a16"}
            - {name: V33, value: "a17"}
            - {name: V10, value: "a18"}
            - {name: V12, value: "a19"}
            - {name: V23, value: "a20"}
            - {name: V30, value: "a21"}
            - {name: V18, value: "a22"}
            - {name: V44, value: "a23"}
            - {name: V05, value: "a24"}
            - {name: V42, value: "a25"}
            - {name: V26, value: "a26"}
            - {name: V10, value: "a27"}
            - {name: V39, value: "a28"}
            - {name: V37, value: "a29"}
            - {name: V33, value: "a30"}
            - {name: V42, value: "a31"}
            - {name: V26, value: "a32"}
            - {name: V19, value: "a33"}
            - {name: V39, value: "a34"}
            - {name: V35, value: "a35"}
            - {name: V40, value: "a36"}
            - {name: V17, value: "a37"}
            - {name: V01, value: "a38"}
            - {name: V12, value: "a39"}
            - {name: V10, value: "a40"}
            - {name: V37, value: "a41"}
            - {name: V28, value: "a42"}
            - {name: V39, value: "a43"}
            - {name: V41, value: "a44"}
            - {name: V11, value: "a45"}
            - {name: V14, value: "a46"}
            - {name: V43, value: "a47"}
            - {name: V11, value: "a48"}
            - {name: V40, value: "a49"}
            - {name: V45, value: "a50"}
            - {name: V02, value: "a51"}
            - {name: V30, value: "a52"}
            - {name: V14, value: "a53"}
            - {name: V10, value: "a54"}
            - {name: V03, value: "a55"}
            - {name: V08, value: "a56"}
            - {name: V07, value: "a57"}
            - {name: V20, value: "a58"}
            - {name: V11, value: "a59"}
            - {name: V30, value: "a60"}
            - {name: V12, value: "a61"}
            - {name: V35, value: "a62"}
            - {name: V02, value: "a63"}
            - {name: V26, value: "a64"}
            - {name: V29, value: "a65"}
            - {name: V22, value: "a66"}
            - {name: V24, value: "a67"}
            - {name: V42, value: "a68"}
            - {name: V39, value: "a69"}
