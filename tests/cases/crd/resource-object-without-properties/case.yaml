title: An object with no properties takes anything under server-side apply, and stores none of it
harm: [server-side, helm3, helm4]
