title: Reordering a set passes an immutability rule
appliers: [kubectl, server-side]
