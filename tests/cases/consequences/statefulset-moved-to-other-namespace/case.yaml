title: A StatefulSet moves to another namespace, and its claims stay behind
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
