title: 'Harmless: a generated manifest has a null timestamp and an empty status'
