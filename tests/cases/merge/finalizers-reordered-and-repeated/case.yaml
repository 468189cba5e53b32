title: Finalizers are reordered and one is repeated
