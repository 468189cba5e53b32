title: A claim with a null among its parameters is applied again
appliers: [kubectl]
