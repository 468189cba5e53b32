title: "Harmless: the scraped port moves to another selected Service"
appliers: [helm4]
