heron-mtp:
  select: {model_prefixes: [heron], method: mtp}
