title: A CPU request is removed, so the autoscaler cannot compute its utilization
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
