architecture: {}
