title: "Harmless: one of two Services for the same pods drops the scraped port"
appliers: [helm4]
