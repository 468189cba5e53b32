apiVersion: kafka.strimzi.io/v1alpha1
kind: Kafka
metadata:
  name: events
spec:
  kafka:
    replicas: 3
    listeners:
      external: {type: route}
    storage:
      type: jbod
      volumes:
        - {id: 0, type: persistent-claim, size: 50Gi}
  zookeeper:
    replicas: 3
    storage: {type: persistent-claim, size: 10Gi}
