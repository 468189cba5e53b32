title: Harmless quota on memory, with a LimitRange that gives pods a request
appliers: [kubectl, helm4]
