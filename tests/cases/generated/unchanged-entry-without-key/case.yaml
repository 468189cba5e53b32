title: A patch fails on a pull secret without a name, although that list did not change
appliers: [helm3]
