title: A null takes the place of a string in a merged list
appliers: [kubectl, helm3]
