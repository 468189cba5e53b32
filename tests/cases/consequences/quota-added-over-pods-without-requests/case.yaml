title: A new quota on memory refuses pods that request none
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
