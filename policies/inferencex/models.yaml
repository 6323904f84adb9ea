models:
  # A model prefix that has no row in the support matrix.
  unlisted-model: warn
  # A scenario that the model's row lists neither as active nor as deprecated. It only warns when
  # the pull request itself adds the scenario to the row.
  unlisted-scenario: fail

  # How MODELS.md writes engines and speculative methods, in lower case.
  engine-names:
    vllm: vllm
    sglang: sglang
    tensorrt-llm: trtllm
    trt-llm: trtllm
    trtllm: trtllm
    atom: atom
    tilert: tilert
    tokenspeed: tokenspeed
  draft-methods: [mtp, eagle, eagle3, dspark, dflash, dflash2, spec-decode, speculative]

  # Words that change nothing about which points a qualifier selects. A qualifier with any other
  # word is quoted in a warning instead of being applied.
  filler: [
    "0", a, active, added, after, all, and, arm, arms, both, day, deprecated, ended, every,
    for, from, fully, in, last, limited, models, "on", only, or, points, recipes, removed,
    retired, scenario, scenarios, since, single-turn, the, through, to, until,
  ]
