title: A budget's selector loses a label
