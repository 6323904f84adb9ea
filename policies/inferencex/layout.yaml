# Where things are. Upstream moves them now and then, so a list means "the first that exists".
# Paths are relative to the project root; one that starts with / is relative to the repository.
layout:
  roots: [inferencex-e2e, ""]
  config-folders: [configs, /.github/configs]
  master-pattern: "*-master.yaml"
  runners-file: runners.yaml
  changelog: perf-changelog.yaml
  changelog-folder: perf-changelog
  checklist: [docs/PR_REVIEW_CHECKLIST.md, /PR_REVIEW_CHECKLIST.md]
  models: [docs/MODELS.md, MODELS.md, /MODELS.md]
  golden-curves: [infx/golden_al_distribution, golden_al_distribution]
  thresholds: [infx/evals/thresholds.yaml, utils/evals/thresholds.yaml, utils/evals/thresholds.json]
  waivers: docs/waiver
  launchers: runners

  # A changed file that matches these should be read by some point.
  benchmark-files: [benchmarks/*, runners/*, configs/srt-recipes/*]
  # Documents and tests, in whichever folder.
  inert-files:
    ["/*.md", "/*.rst", "/*README", "/*README.txt", "/*LICENSE", "/*LICENSE.txt", "/*NOTICE",
     "/*.png", "/*.svg", "/*.jpg", "/*.gitignore", "/*/test_*.py", "/*/tests/*", /tests/*,
     "/*/conftest.py", "/*pytest.ini", "*/deprecated/*", "*/speedbench/*"]
  # These only look like documents: a workload may send them to the server.
  input-files: ["/*video-generation/*.png", "/*video-generation/*.jpg"]
  # Read on behalf of every recipe, although none names them.
  shared-files: [configs/srt-recipes/*]

  # The harness is upstream's code that reviewbot models instead of reading. A change to it, other
  # than to comments, waits for a maintainer. These are its clients.
  client-files:
    - utils/bench_serving/*
    - infx/bench_serving/*
    - infx/bench/*
    - benchmarks/*srt_agentic.sh
    - benchmarks/*agentic_srt.sh
    - benchmarks/*srt_fixed_sequence.sh
  # These are harness once a row has an `srt-recipe`: patterns, and folders whose own scripts are.
  launcher-files:
    - configs/srt-recipes/telemetry-*
    - runners/*
  launcher-folders: [benchmarks, benchmarks/single_node, benchmarks/multi_node]
  harness:
    - infx/*
    - runners/srt-slurm/*
    - experimental/video-generation/*
    - /experimental/video-generation/*
    - pyproject.toml
    - uv.lock
    - .python-version
    - utils/srt-slurm
    - utils/aiperf
    - /.gitmodules
    - /.github/actions/*
    - /.github/workflows/benchmark*
    - /.github/workflows/collect-*
    - /.github/workflows/e2e-tests.yml
    - /.github/workflows/run-sweep.yml
    - utils/matrix_logic/*
    - utils/process_changelog.py
    - runners/inject_synthetic_acceptance.py
    - runners/synthetic_injectors/*

  engines:
    vllm: vllm
    dynamo-vllm: vllm
    vllm-disagg: vllm
    llmd-vllm: vllm
    vllm-omni: vllm
    sglang: sglang
    dynamo-sglang: sglang
    sglang-disagg: sglang
    trt: trtllm
    dynamo-trt: trtllm
    atom: atom
    atom-disagg: atom
    tilert: tilert
    tokenspeed: tokenspeed

  # Constants of upstream's matrix generator.
  context-margin: 256
  agentic-duration: 3600
  max-dram-mib: 2861022
