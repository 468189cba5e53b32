title: A container port is quoted
