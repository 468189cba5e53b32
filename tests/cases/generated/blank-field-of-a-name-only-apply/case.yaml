title: A selector is filled in after a server-side apply that declared only a name
appliers: [server-side]
