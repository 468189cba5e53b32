title: A Service leaves port 443, which a webhook calls by default
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
