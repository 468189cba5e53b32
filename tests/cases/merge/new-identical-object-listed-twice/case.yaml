title: A new object is listed twice, identically
