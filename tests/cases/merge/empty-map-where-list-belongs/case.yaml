title: Tolerations are written as an empty map
