golden: {}
