title: Without the subresource, a status in the manifest is stored and validated
appliers: [kubectl, server-side]
