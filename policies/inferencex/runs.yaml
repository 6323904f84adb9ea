runs: {}
