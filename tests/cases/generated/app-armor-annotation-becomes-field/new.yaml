apiVersion: v1
kind: Pod
metadata:
  name: confined
  annotations:
    container.apparmor.security.beta.kubernetes.io/web: localhost/web
    container.apparmor.security.beta.kubernetes.io/proxy: runtime/default
spec:
  serviceAccountName: default
  securityContext: {appArmorProfile: {type: RuntimeDefault}}
  containers:
    - {name: web, image: example/web:1.1}
    - {name: proxy, image: example/proxy:1}
