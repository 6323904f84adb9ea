cookbook: {}
