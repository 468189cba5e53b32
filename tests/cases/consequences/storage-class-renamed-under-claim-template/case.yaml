title: A StorageClass is renamed, and a claim template still names the old one
appliers: [helm4]
harm: [helm4]
