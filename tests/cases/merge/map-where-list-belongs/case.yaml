title: An env list is written as a map
