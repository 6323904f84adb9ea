# The checks to run, under the numbers of upstream's rules. Start dates after September 2026 are
# estimates.
checks:
  codeowner: {number: 0}
  sweep: {number: 1}
  evals: {number: 2}
  recipe-match: {number: 3}
  reuse-command: {number: 4, advisory: true}
  checklist: {number: 5}
  upstream-images: {number: 6}
  deprecated-models: {number: 7}
  architecture:
    number: 8
    # Switches for profiling, under which something else runs in the model's place.
    limits:
      "*ROUTING_SIMULATION*": &routing
        effect: replaces the model's choice of experts with a simulated one
      "*SIMULATE_*EXPERT*": *routing
      "*PERFECT_ROUTER": *routing
      "*_FAKE_EP*": *routing
      "*FORCE*_BALANC*": *routing
      "*force?load?balanc*": *routing
      fake-eplb: *routing
      # SGLang then draws the router's logits at random.
      ep-dispatch-algorithm: {<<: *routing, banned: [fake]}
      load-dummy: &dummy {effect: serves made-up weights in place of the checkpoint's}
      "*random?weights": *dummy
      "*RANDOM_WEIGHTS": *dummy
      "*DUMMY_WEIGHTS": *dummy
      # TensorRT-LLM also takes the format's number.
      "*load?format": {<<: *dummy, banned: [dummy, "1"]}
      disaggregation-transfer-backend:
        effect: decodes from a KV cache that no prefill computed
        banned: [fake]
  chat-template: {number: 9}
  engine-patches: {number: 10}
  golden-al: {number: 11}
  append-only: {number: 12}
  draft-precision: {number: 13, starts: 2026-09-19}
  pareto: {number: 14, starts: 2026-09-19, advisory: true, awaits-maintainer: true}
  description: {number: 15, starts: 2026-11-01, advisory: true}
  metrics: {number: 17, starts: 2026-11-01}
  consistency: {number: 18, starts: 2026-11-01}
  model-precision: {number: 19, starts: 2026-11-04}
  accuracy: {number: 20}
  coverage: {number: 21}
