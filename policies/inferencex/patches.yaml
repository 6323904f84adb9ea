patches: {}
