title: An args list gains a null entry
