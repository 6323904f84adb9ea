# Optimizations that need accuracy evidence. A veto by a model's trainer that names a setting
# belongs under `checks.accuracy.limits`, with its `models`.
accuracy:
  # The policy is in force where the target branch's MODELS.md has such a heading.
  heading: accuracy.sensitive optimi[sz]ation

  # Written as the `limits` of a check are. A setting belongs to the first technique that it breaks.
  techniques:
    all-reduce:
      title: reduced-precision all-reduce
      limits:
        "*QUICK_REDUCE_QUANTIZATION":
          effect: quantizes all-reduce
          fix: Set the variable to `NONE` in every role
        enable-quant-communications: {effect: quantizes all-reduce}
        allreduce-strategy: {effect: quantizes all-reduce, banned: [lowprecision]}

    shared-experts:
      title: quantized shared experts
      limits:
        online-quant-config.layer_quant_config.*shared*: &shared
          effect: quantizes shared experts at load
        quantization-config.targets.*shared*: *shared
        "*QUANT*SHARED_EXPERT*": *shared
        "*SHARED_EXPERT*QUANT*": *shared
        "*SHARED_EXPERT*FP[48]*": *shared

    online-quantization:
      title: quantization at load
      limits:
        torchao-config: &linear
          effect: quantizes linear layers at load, with any shared experts that it reaches
          allowed: ["{}"]
        # Routed experts are not linear layers.
        online-quant-config*:
          <<: *linear
          skips: ["*.exclude_layer", "*.layer_quant_config.*.experts",
                  "*.layer_quant_config.*.experts[*]", "*.layer_quant_config.*.experts.[*]"]
        quantization-config*:
          <<: *linear
          skips: ["*.ignore", quantization-config.moe*, "*.targets.*.experts",
                  "*.targets.*.experts[*]", "*.targets.*.experts.[*]"]
        # A regular expression may end in routed experts and name anything before them.
        quantization-config.targets.*|*: *linear
        modelopt-quant: *linear
        quantize-and-serve: *linear
        SGLANG_USE_DYNAMIC_MXFP4_LINEAR: *linear
        SGLANG_HUMMING_ONLINE_QUANT_CONFIG: *linear
        SGLANG_NVFP4_CKPT_FP8_GEMM_IN_ATTN: {effect: quantizes attention's linear layers at load}
        quantization:
          effect: quantizes at load, since the checkpoint is not known to be stored so
          # These only read a stored format.
          allowed: [auto, unquant, modelopt*, compressed?tensors, quark, mxfp4, gpt_oss_mxfp4]
          native:
            "*[-_]fp8*": [fp8, w8a8_fp8]
            "*mxfp8*": [mxfp8]
            "*nvfp4*": [nvfp4, petit_nvfp4]
            "*int4*": &integers [awq*, gptq*, marlin, moe_wna16]
            "*awq*": *integers
            "*gptq*": *integers
            deepseek-ai/*: [fp8, deepseek_v4*_fp8]
            minimaxai/minimax-m2*: [fp8]

    engram:
      title: reduced-precision Engram weights
      checkpoints: ["*-ple*fp[48]*", "*engram*fp4*"]
      limits:
        "*engram*": &engram
          effect: lowers the precision of Engram weights
          banned: ["*fp[468]*", "*float[468]*", "*int[248]*", "*e[2-5]m[1-3]*", "*[2-8]bit*", nf4]
          skips: ["*path*", "*dir*"]
          # DeepSeek-V4.1-Flash stores its tables as FP8 E4M3.
          native: {dsv41flash: [fp8*, mxfp8, float8*]}
        "*ENGRAM*DTYPE*": *engram
        "*ple?embed*dtype": *engram
        "*PLE_EMBED*DTYPE": *engram
        "*engram*bits": {<<: *engram, banned: ["[1-8]"], native: {dsv41flash: ["8"]}}
        "*ENGRAM*QUANT*": &engram-switch
          effect: lowers the precision of Engram weights
          allowed: [auto, bf16, bfloat16]
          native: {dsv41flash: [fp8*, mxfp8, float8*]}
        "*engram*quant*": *engram-switch
        "*ENGRAM*FP4*": *engram-switch
        "*engram*fp4*": *engram-switch

    # `architecture.native` has the values that models ship with.
    index-sharing:
      title: non-native index sharing
      limits:
        "*index?topk?freq": &frequency {effect: shares an index between layers, allowed: ["1"]}
        "*INDEX_TOPK_FREQ": *frequency
        "*index?topk?pattern": &sharing {effect: shares an index between layers}
        "*use?index?cache": *sharing
        "*USE_INDEX_CACHE": *sharing

    kv-cache:
      title: a non-native FP4 KV cache
      limits:
        kv-cache-dtype: &kv
          effect: takes the KV cache to 4 bits or fewer, which the model does not ship with
          banned: ["*fp4*", "*int[24]*", "*[234]bit*", "*e2m1*", turboquant*]
          native: {minimaxm31flash: ["*fp4*"], dsv41flash: ["*fp4*"]}
        kv-cache-config.dtype: *kv
        kv-cache-quant*: *kv

    state-cache:
      title: a state cache below FP32
      limits:
        "*ssm*dtype": &state
          effect: takes the state cache below FP32
          allowed: [float32, fp32, torch.float32, auto]
          fix: Keep the state in FP32
        "*SSM*DTYPE": {<<: *state, unless: {mamba-ssm-dtype: [float32]}}
        "*[kg]d[an]?state*dtype": *state
        "*[KG]D[AN]_STATE*DTYPE": *state
        "*mamba?state*dtype": *state
        mamba-cache-dtype: {<<: *state, unless: {mamba-ssm-cache-dtype: [float32]}}
        enable-int8-mamba-checkpoint: {effect: keeps cached states as INT8}

  # A passage of the sign-off with a link is taken for evidence, and held, if it has one of these
  # words, names the technique or its setting, or is in another language.
  evidence:
    words: accuracy|qualif|\bkvv\b|vendor.verifier|terminal.bench|\btb.?4|\bhle\b|mmmu|(three|3).arm
    not-links: ["*/MODELS.md*", "*/CONTRIBUTING.md*", "*/PR_REVIEW_CHECKLIST.md*"]
    suites:
      "*": Terminal-Bench 4.0, HLE and MMMU Pro Vision
      kimi*: the whole KVV suite

  # A sentence of the sign-off's details is held if it has these words outside its denials.
  veto:
    heading: veto
    words: >-
      \bveto|否决|\bobject(ions?\b|(s|ed|ing)?(?= to\b))|\b(trainer|model (author|creator|developer|owner|provider))s?\b.{0,80}\b(object|oppos|rul\w+ out|forb[aio]d|prohibit|disallow|unsuitable|against|(must|should|may) not)
    denials:
      - >-
        \b(no|without( any| a)?|(un|not |n't )aware of( any| an?)?|(not|n't|nothing|none|no \w+)( \w+){0,4} (under|within|subject to|covered by|affected by|find|found|seen?|know of|issued|raised)( any| an?| the)?)(\s(active|known|recorded|applicable|attributable|current|public|such|model|trainer|trainer's|objections?|vetoe?s?|or))*\s(vetoe?s?|objections?)\b
      - (\bnot|n't|\bnever|\bnothing)( is| was| has| been)* (vetoed|objected|object)\b
      - \b(vetoe?s?|objections?)( \w+){0,2}\W+(none|n/a|not (applicable|aware)|does not (apply|exist)|no(?=\W*$))
      - (无|没有|未|不存在)[^，]{0,12}否决
      # A label before a denial.
      - ^[^:]{0,40}:(?=\W*no (\w+ ){0,3}(veto|objection))
