action: Scale
apiVersion: events.k8s.io/v1
eventTime: "2024-05-06T07:00:00.000000Z"
kind: Event
metadata:
  finalizers:
    - config
  name: sample
reason: Busy
reportingController: example.com/scaler
reportingInstance: scaler-0
type: Normal
