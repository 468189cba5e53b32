title: A pod label changes, so the network policy of a database no longer lets the pods in
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
