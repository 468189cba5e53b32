title: A DaemonSet that updates on delete names only maxSurge
appliers: [kubectl]
