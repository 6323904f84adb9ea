gate: {}
