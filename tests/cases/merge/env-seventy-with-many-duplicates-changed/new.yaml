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
            - {name: V08, value: "a0"}
            - {name: V40, value: "a1"}
            - {name: V26, value: "a2"}
            - {name: V06, value: "a3"}
            - {name: V10, value: "a4"}
            - {name: V27, value: "a5"}
            - {name: V23, value: "a6"}
            - {name: V09, value: "a7"}
            - {name: V03, value: "a8"}
            - {name: V26, value: "a9"}
            - {name: V18, value: "a10"}
            - {name: V09, value: "a11"}
            - {name: V29, value: "a12"}
            - {name: V39, value: "a13"}
            - {name: V10, value: "a14"}
            - {name: V33, value: "a15"}
            - {name: V29, value: "a16"}
            - {name: V31, value: "a17"}
            - {name: V44, value: "a18"}
            - {name: V20, value: "a19"}
            - {name: V30, value: "a20"}
            - {name: V17, value: "a21"}
            - {name: V18, value: "a22"}
            - {name: V30, value: "a23"}
            - {name: V25, value: "a24"}
            - {name: V09, value: "a25"}
            - {name: V07, value: "a26"}
            - {name: V24, value: "a27"}
            - {name: V34, value: "a28"}
            - {name: V11, value: "a29"}
            - {name: V40, value: "a30"}
            - {name: V31, value: "a31"}
            - {name: V21, value: "a32"}
            - {name: V11, value: "a33"}
            - {name: V05, value: "a34"}
            - {name: V31, value: "a35"}
            - {name: V17, value: "a36"}
            - {name: V32, value: "a37"}
            - {name: V35, value: "a38"}
            - {name: V32, value: "a39"}
            - {name: V23, value: "a40"}
            - {name: V04, value: "a41"}
            - {name: V22, value: "a42"}
            - {name: V44, value: "a43"}
            - {name: V37, value: "a44"}
            - {name: V42, value: "a45"}
            - {name: V02, value: "a46"}
            - {name: V19, value: "a47"}
            - {name: V23, value: "a48"}
            - {name: V35, value: "a49"}
            - {name: V45, value: "a50"}
            - {name: V42, value: "a51"}
            - {name: V17, value: "a52"}
            - {name: V31, value: "a53"}
            - {name: V16, value: "a54"}
            - {name: V44, value: "a55"}
            - {name: V45, value: "a56"}
            - {name: V18, value: "a57"}
            - {name: V21, value: "a58"}
            - {name: V41, value: "a59"}
            - {name: V11, value: "a60"}
            - {name: V37, value: "a61"}
            - {name: V00, value: "a62"}
            - {name: V30, value: "a63"}
            - {name: V35, value: "a64"}
            - {name: V16, value: "a65"}
            - {name: V20, value: "a66"}
            - {name: V42, value: "a67"}
            - {name: V17, value: "a68"}
            - {name: V29, value: "new"}
