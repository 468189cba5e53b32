title: A new worker has the label that a Service selects and not its port, so a share of connections fail
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
