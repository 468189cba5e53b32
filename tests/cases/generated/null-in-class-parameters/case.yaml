title: A parameter of a DeviceClass becomes null
appliers: [kubectl]
