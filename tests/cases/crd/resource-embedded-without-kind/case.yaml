title: An embedded resource with no kind is refused
appliers: [kubectl, server-side]
