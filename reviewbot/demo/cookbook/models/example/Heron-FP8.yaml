model:
  model_id: example/Heron-FP8
variants:
  default: {precision: fp8, vram_minimum_gb: 700}
features:
  spec_decoding:
    args: [--speculative-config, '{"method": "mtp", "num_speculative_tokens": 3}']
compatible_strategies: [single_node_tp]
hardware_overrides:
  blackwell:
    extra_args: [--kv-cache-dtype, fp8]
