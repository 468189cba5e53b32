title: A memory limit is raised past the maximum of a LimitRange
appliers: [kubectl, helm4]
harm: [kubectl, helm4]
