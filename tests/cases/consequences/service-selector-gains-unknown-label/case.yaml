title: A Service selector gains a label that its pods do not have
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
