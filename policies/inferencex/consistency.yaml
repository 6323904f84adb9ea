consistency: {}
