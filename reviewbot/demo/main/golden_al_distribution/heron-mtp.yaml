heron-fp8:
  thinking_on: {1: 1.8, 2: 2.4, 3: 2.8}
