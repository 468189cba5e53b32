title: A new ConfigMap has a null value
