title: 'Harmless: whenScaled: Delete deletes nothing on the way up'
appliers: [kubectl, helm4]
