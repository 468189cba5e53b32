title: A fraction in an int-or-string field is refused
appliers: [kubectl, server-side]
