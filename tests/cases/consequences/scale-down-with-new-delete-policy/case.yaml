title: 'A StatefulSet gets whenScaled: Delete in the update that scales it to zero'
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
