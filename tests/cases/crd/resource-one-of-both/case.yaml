title: Switching between oneOf forms leaves a default of the first behind, and is refused
appliers: [kubectl, server-side]
