title: A Service loses the label by which its ServiceMonitor finds it
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
