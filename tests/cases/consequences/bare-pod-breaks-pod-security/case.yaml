title: A bare Pod on the host network is refused at the baseline level
appliers: [kubectl]
