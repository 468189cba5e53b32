title: A default is changed after a server-side apply that declared only a name
appliers: [server-side]
drift:
  - {object: Secret/db, manager: another-manager, patch: {data: {password: YQ==}}}
