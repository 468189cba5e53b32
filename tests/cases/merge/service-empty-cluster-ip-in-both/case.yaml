title: 'Harmless: both versions have an empty clusterIP'
