title: A headless Service that was given both families gains a selector
appliers: [kubectl]
