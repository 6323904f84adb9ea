metrics: {}
