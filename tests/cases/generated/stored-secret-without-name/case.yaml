title: A stored secret reference without a name stops every server-side apply
appliers: [server-side]
