title: A pod annotation is added with a null value
