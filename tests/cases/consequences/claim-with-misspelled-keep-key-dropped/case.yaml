title: Helm deletes a dropped claim whose keep annotation has a misspelled name
appliers: [helm4]
harm: [helm4]
