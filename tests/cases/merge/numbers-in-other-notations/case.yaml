title: 'Harmless: numbers are written as floats, in hex and with underscores'
