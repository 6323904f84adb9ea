# Precision rules by model prefix. A limit is keyed by a pattern of setting names (see `flags`), and
# a setting that is absent or off always keeps it. Values are patterns in lower case.
precision:
  models:
    kimik3.1:
      title: the Kimi K3.1 Pro week-1 precision policy
      engines: [vllm, sglang, tilert, tokenspeed]
      other-engines-need: KVV or TB 4.0 on common hardware
      # Every switch that `accuracy.techniques` knows for these breaks the rules too.
      techniques: [all-reduce, shared-experts, online-quantization, kv-cache, state-cache]
      limits:
        mamba-ssm-dtype: &state
          effect: lowers the KDA state cache, which must be FP32
          allowed: [float32, fp32, auto]
        mamba-ssm-cache-dtype: *state
        "*_SSM_DTYPE": *state
        kv-cache-config.mamba_ssm_cache_dtype: *state

        mamba-cache-dtype: &conv
          effect: changes the conv cache, which must be BF16
          allowed: [bfloat16, bf16, float32, fp32, auto]
        mamba-conv-dtype: *conv
        SGLANG_MAMBA_CONV_DTYPE: *conv

        kv-cache-dtype: &kv
          effect: takes the KV cache below FP8, which the checkpoint does not ship
          banned: ["*fp4*", "*int4*", "*4bit*", "*3bit*", "*e2m1*", turboquant*]
        kv-cache-config.dtype: *kv

        dtype:
          effect: changes linear layers and the shared expert, which must be BF16
          allowed: [bfloat16, bf16, float32, auto]
        quantization:
          effect: quantizes at load, while linear layers and the shared expert must be BF16
          allowed: [mxfp4, nvfp4, modelopt, modelopt_fp4, modelopt_mixed, compressed?tensors, quark]
        online-quant-config.*quant_config*: &linear
          effect: quantizes linear layers, which must be BF16
        # The first pattern that fits counts. Routed experts may have 4 bits, and so may their inputs.
        quantization-config.ignore: &free {<<: *linear, allowed: ["*"]}
        quantization-config.moe.activation*: *free
        quantization-config.targets.*|*: *linear
        quantization-config.moe*: &experts
          effect: quantizes the experts' weights, which must be MXFP4 or NVFP4
          allowed: ["*fp4*"]
        quantization-config.targets.*.experts: *experts
        quantization-config.targets.*.experts[*]: *experts
        quantization-config.targets.*.experts.[*]: *experts
        quantization-config*: *linear
        torchao-config: *linear
        SGLANG_NVFP4_CKPT_FP8_GEMM_IN_ATTN: *linear

        AITER_*STAGE2_FP8: &combine
          effect: quantizes the MoE combine, which must be BF16
        SGLANG_MORI_FP8_COMB: *combine
        moe-config.use_low_precision_moe_combine: *combine
        "*_COMBINE_DTYPE":
          <<: *combine
          allowed: [bf16, bfloat16, auto]

        "*QUICK_REDUCE_QUANTIZATION":
          effect: quantizes all-reduce, which must be BF16
          fix: Set the variable to `NONE` in every role.
        enable-quant-communications: {effect: "quantizes all-reduce, which must be BF16"}
        SGLANG_ENABLE_DP_GATHER_FP8: {effect: "quantizes all-gather, which must be BF16"}

        init-expert-location: &placement
          effect: places experts statically, while load balancing must be dynamic
          allowed: [trivial]
        moe-config.load_balancer.initial_global_assignments*: *placement

      keys:
        "*ssm*dtype": *state
        "*state_dtype": *state
        "*conv*dtype": *conv
        "*quantization_config*": *linear
