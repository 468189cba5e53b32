title: 'Harmless: a ConfigMap key is renamed together with the volume item that lists it'
appliers: [kubectl, helm4]
