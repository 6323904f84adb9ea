precision: {}
