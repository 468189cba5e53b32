title: Harmless move to the restricted level, with pods that come to meet it
appliers: [kubectl]
