title: A rule that matches every string of an unbounded list is refused for its estimated cost
appliers: [kubectl]
