title: An autoscaler drops its minimum as it moves from v2 to v1
appliers: [server-side, helm4]
