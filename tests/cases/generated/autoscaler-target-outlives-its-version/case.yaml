title: A CPU target that is dropped in the move to v2 stays
appliers: [server-side]
