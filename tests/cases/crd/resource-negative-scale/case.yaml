title: A negative count in the field that the scale subresource reads is refused
appliers: [kubectl]
