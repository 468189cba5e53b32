title: A new Pod gets an AppArmor field from its annotation, unless the pod-wide profile is the same
