title: 'Harmless: a budget moves from minAvailable to maxUnavailable'
