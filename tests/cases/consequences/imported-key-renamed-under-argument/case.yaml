title: A ConfigMap key is renamed, so an argument that got it through envFrom stays literal
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
