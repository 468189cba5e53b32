title: 'Harmless: a Service port moves from TCP to UDP'
