title: 'A dropped StatefulSet with whenDeleted: Delete takes its claims along'
appliers: [kubectl, helm4]
harm: [helm4]
