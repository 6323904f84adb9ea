recipes: {}
