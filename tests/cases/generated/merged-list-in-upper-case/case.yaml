title: An entry is renamed in a list whose field is spelled in upper case
appliers: [helm3]
