title: A taint's time becomes an empty string
appliers: [kubectl]
