title: A resource moves to a version that only the skipped CRD serves
appliers: [helm3]
