title: 'Harmless: a key moves from data to stringData'
