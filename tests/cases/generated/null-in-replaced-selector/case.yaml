title: A null in a selector that is replaced whole becomes an empty label
appliers: [kubectl]
