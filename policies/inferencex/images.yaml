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
    - docker.io/library/nginx
    - docker.io/nvidia/*
    - nvcr.io/nvidia/*
    - ghcr.io/lightseekorg/*
    - ghcr.io/llm-d/*
    - ghcr.io/semianalysisai/*
    - ghcr.io/tile-ai/*

  tags:
    starts: 2026-11-01
    # For this long after its "Date added" in MODELS.md, a model may run an image from a branch.
    # Upstream fixes no length.
    enablement-days: 60
    # A tag that names a model is taken for a branch too.
    branch: (^|[-_.])((pr|mr|pull)[-_.]?\d|(branch|feat|feature|fix|hotfix|wip|exp|experimental)($|[-_.\d]))
    # So is one that shows neither a version, a date, a nightly, a release candidate nor `main`.
    usual: ^v\d|\d\.\d|20\d{6}|nightly|(^|[-_.])(main|master)($|[-_.])
    # The whole tag of an image that has no digest: a moving name, with at most its platform.
    floating: >-
      (?=.*(latest|dev|nightly|main|master|stable|edge))((latest|dev|nightly|main|master|stable|edge|runtime|cu(da)?[\d.]{2,6}|rocm[\d.]{0,6}|mi\d\d[\dx]x?|gfx\w{3,4}|g?[bh]\d00|x86(_64)?|amd64|arm64|aarch64|ubuntu[\d.]{4,5}|py[\d.]{1,4})([-_]|$))+

  # A runner label names its hardware. New hardware is free to use any image and engine; on hardware
  # in neither list, a failure is only a warning.
  established-skus: [h100, h200, b200, b300, gb200, gb300, mi300x, mi325x, mi355x]
  new-skus: [mi455x, vr200, rubin]

  # One of these must cover a model on a SKU before any other engine does. See `layout.engines`.
  open-engines: [vllm, sglang]
