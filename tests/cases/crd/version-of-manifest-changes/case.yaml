title: A manifest moves to another version and drops a field
