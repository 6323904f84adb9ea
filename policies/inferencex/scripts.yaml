scripts: {}
