title: A second volume of the same name is added
