title: 'Harmless: a Service port with a defaulted target is renumbered'
