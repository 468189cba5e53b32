title: "Harmless: nginx's upstream follows the Service's new port"
appliers: [helm4]
