name: group_threshold
groups: null
remain: 0.0
