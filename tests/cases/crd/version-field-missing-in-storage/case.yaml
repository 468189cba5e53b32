title: A field that only the requested version has is lost on its way to storage
harm: [kubectl, server-side, helm3, helm4]
