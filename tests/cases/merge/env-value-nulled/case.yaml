title: 'Harmless: an env value becomes null'
