title: Dropping an immutable field brings back its default, which is a change
appliers: [kubectl, server-side, helm3]
