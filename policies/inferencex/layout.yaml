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
  inert-files: ["*.md", "*/deprecated/*", "*/speedbench/*", "*/test_*.py", "*/tests/*"]
  # Read on behalf of every recipe, although none names them.
  shared-files: [configs/srt-recipes/*]
  # The benchmark clients. They are not interpreted, so an append-only change must leave them alone.
  client-files:
    - utils/bench_serving/*
    - infx/bench_serving/*
    - benchmarks/*srt_agentic.sh
    - benchmarks/*agentic_srt.sh
    - benchmarks/*srt_fixed_sequence.sh
  # What the Python launcher and its clients read on behalf of rows with an `srt-recipe`. Likewise.
  launcher-files:
    - benchmarks/benchmark_lib.sh
    - benchmarks/*runtime_settings.sh
    - configs/srt-recipes/telemetry-*
    - runners/*

  # Upstream code that reviewbot models instead of reading.
  harness:
    - utils/matrix_logic/*
    - utils/process_changelog.py
    - infx/matrix/*
    - infx/launch/*
    - infx/srt_slurm/*
    - infx/golden_al_distribution/*.py
    - runners/inject_synthetic_acceptance.py
    - runners/synthetic_injectors/*
    - utils/srt-slurm
    - utils/aiperf
    - /.gitmodules
    - /.github/workflows/benchmark-tmpl.yml
    - /.github/workflows/benchmark-multinode-tmpl.yml
    - /.github/workflows/run-sweep.yml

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
