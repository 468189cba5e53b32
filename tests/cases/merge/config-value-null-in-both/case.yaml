title: A ConfigMap has a null value in both versions
