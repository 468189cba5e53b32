title: An existing object is listed twice, identically
