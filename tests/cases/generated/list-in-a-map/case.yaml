title: A list in a signing request's map of extras changes
appliers: [kubectl, server-side, helm3]
