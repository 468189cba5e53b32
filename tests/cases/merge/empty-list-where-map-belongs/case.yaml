title: A node selector is written as an empty list
