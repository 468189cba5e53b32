title: A pod label changes, so a budget and a network policy stop selecting the pods
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
