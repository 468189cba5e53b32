title: A misspelled block changes between two Helm 3 releases
appliers: [helm3]
