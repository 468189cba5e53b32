title: A resource uses an enum value that only the skipped CRD allows
appliers: [helm3, helm4]
