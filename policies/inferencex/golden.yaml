# Golden acceptance lengths. The curves themselves are read from the target branch.
golden:
  identities: identities.yaml

  # Without that file, a curve is `<model prefix>_<method>.yaml`, or one of these.
  named-curves:
    minimaxm3_eagle3_gqa:
      model-prefixes: [minimaxm3]
      method: eagle3
      selectors: {draft_family: gqa}
    dsv4-pro-0813-dspark:
      model-prefixes: [dsv4, dsv4dspark, dsv4dsparkprob]
      method: dspark
    kimik3_dspark_probabilistic_sample_method_block_rejection_sample_method:
      model-prefixes: [kimik3]
      method: dspark
      selectors: {draft_sample: probabilistic}

  # A draft whose name holds one of these words is of that family; any other is `default`.
  draft-families: [gqa]
  # Spellings of the draft's KV cache dtype. An empty one means unset.
  dtypes: {fp8_e4m3: fp8, bfloat16: bf16, auto: ""}

  thinking-mode: thinking_on
  # A script's server that switches one of these off is held to the other half of the curve.
  thinking-off-mode: thinking_off
  thinking-switches:
    - default-chat-template-kwargs.thinking
    - default-chat-template-kwargs.enable_thinking

  tolerance: 1.0e-6
  # A rate is a fraction that scripts round, so the length that it comes to is compared loosely.
  rate-tolerance: 0.001

  # What is set beside the length. The length's own setting is under `flags.engines`.
  companions:
    sglang:
      SGLANG_SIMULATE_ACC_METHOD: match-expected
      SGLANG_SIMULATE_ACC_TOKEN_MODE: real-draft-token
    tilert:
      TILERT_SIMULATE_ACC_METHOD: match-expected
    tokenspeed:
      sampling-backend: greedy
  # Another value fails. Left out, the engine's default applies, which depends on its version.
  missing-companion: warn
  # What the launcher takes out of a role that it simulates.
  removed:
    tokenspeed: [enable-speculative-sampling]
  # What stops the launcher on an agentic point.
  refused:
    tokenspeed:
      speculative-eagle-topk: {effect: drafts a tree, allowed: ["1"]}
      speculative-config*: {effect: hides the draft from the launcher}
  # In a config of these engines, the prefill role is never simulated.
  decode-only: [tilert]

  # The launcher never simulates vLLM's adaptive verification. A warning waits for a maintainer.
  adaptive-verification: warn

  # A launch that samples, verifies or caches otherwise than its curve's `collection` records.
  other-conditions: warn
  default-samplers: {vllm: greedy}
  default-verifiers: {tokenspeed: standard}
  tree-widths: [speculative-eagle-topk, speculative-config.dynamic_tree_max_topK]

  draft-tokens:
    qwen-on-sglang:
      engine: sglang
      model-prefixes: [qwen3.5]
      setting: speculative-num-draft-tokens
    tokenspeed-mtp:
      engine: tokenspeed
      methods: [mtp]
      setting: speculative-num-draft-tokens
    tokenspeed-separate-drafts:
      engine: tokenspeed
      methods: [dflash, dspark, eagle3]
      setting: speculative-num-draft-tokens
