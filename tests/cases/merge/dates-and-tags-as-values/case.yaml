title: 'Harmless: dates, sexagesimals and tagged scalars stay text'
