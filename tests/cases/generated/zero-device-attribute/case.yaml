title: A device's attribute is a zero, and its capacity has no value
appliers: [kubectl]
