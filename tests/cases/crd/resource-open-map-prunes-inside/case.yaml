title: 'additionalProperties: true keeps keys and prunes what is inside them'
harm: [server-side, helm3, helm4]
