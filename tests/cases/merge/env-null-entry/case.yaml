title: An env list gains a null entry
