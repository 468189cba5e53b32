title: A ConfigMap's kind is rewritten in lower case
harm: [helm3]
