title: 'Harmless: a targetPort is removed and falls back to the port'
