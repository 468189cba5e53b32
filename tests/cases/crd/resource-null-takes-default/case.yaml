title: 'Harmless: a null in a field with a default gets the default'
