title: A default outside its own enum is refused
appliers: [kubectl]
