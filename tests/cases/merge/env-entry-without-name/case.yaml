title: An env var loses its name
