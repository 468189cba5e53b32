apiVersion: v1
kind: ConfigMap
metadata:
  name: conf
data:
  a: |+
    x


---
apiVersion: v1
kind: ConfigMap
metadata:
  name: two
data:
  a: >
    x
    y

     z  
