title: An image volume with its mount, a stop signal and a restart policy are dropped without a word
appliers: [kubectl]
