title: "The Service with the scraped port is relabelled, and one without it stays selected"
appliers: [helm4]
harm: [helm4]
