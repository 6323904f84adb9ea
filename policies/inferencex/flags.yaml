flags: {}
