images:
  # The Docker Hub organisations that each `framework` must take its image from.
  organisations:
    vllm: [vllm]
    vllm-omni: [vllm]
    sglang: [lmsysorg]
  # Under any other framework, and for a frontend, an image is held unless its `host/repository`
  # fits one of these.
  publishers:
    - docker.io/vllm/*
    - docker.io/lmsysorg/*
    - docker.io/rocm/*
    - docker.io/lightseekorg/*
    - nvcr.io/nvidia/*
    - ghcr.io/lightseekorg/*
    - ghcr.io/llm-d/*
    - ghcr.io/semianalysisai/*
    - ghcr.io/tile-ai/*

  # A runner label names its hardware. New hardware is free to use any image and engine; on hardware
  # in neither list, a failure is only a warning.
  established-skus: [h100, h200, b200, b300, gb200, gb300, mi300x, mi325x, mi355x]
  new-skus: [mi455x, vr200, rubin]

  # One of these must cover a model on a SKU before any other engine does. See `layout.engines`.
  open-engines: [vllm, sglang]
