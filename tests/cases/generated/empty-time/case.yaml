title: An event's time becomes an empty string
appliers: [kubectl]
