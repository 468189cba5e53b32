title: The last key of a map is removed
