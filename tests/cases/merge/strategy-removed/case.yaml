title: 'Harmless: a Recreate strategy is removed'
