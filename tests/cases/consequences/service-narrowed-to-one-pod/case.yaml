title: 'Harmless: a Service selects one pod of a StatefulSet by the label that its controller adds'
appliers: [kubectl, helm4]
