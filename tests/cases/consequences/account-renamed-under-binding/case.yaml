title: The pods follow a renamed ServiceAccount and its binding does not, so they lose their rights
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
