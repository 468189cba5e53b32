title: Harmless third replica, with a quota that grows to fit it
appliers: [kubectl, helm4]
