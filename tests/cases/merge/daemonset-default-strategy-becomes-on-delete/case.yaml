title: A DaemonSet moves from the default strategy to OnDelete
