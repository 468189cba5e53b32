title: An ordinary object becomes a Helm hook
