heron-fp8-h200-vllm:
  image: vendor/vllm-tuned:v1.1.0
  model: example/Heron-FP8
  model-prefix: heron
  runner: cluster:h200-lab
  precision: fp8
  framework: vllm
  multinode: false
  srt-recipe-dir: heron/vllm/h200-fp8
  scenarios:
    agentic-coding:
    - search-space:
      - {tp: 8, spec-decoding: mtp, kv-offloading: none, conc-list: [1, 4, 16, 32, 64], srt-recipe: agentic.yaml}
