title: 'Harmless: an unknown keyword under items, and empty keywords, are dropped by every applier'
