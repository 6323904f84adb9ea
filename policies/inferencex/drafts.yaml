# A draft must run as it ships. Settings are named as in `flags`, and a limit is kept by a setting
# that is absent or off, or whose value fits `allowed`.
drafts:
  weightless-methods: [ngram, ngram_gpu, suffix, lookahead]
  limits:
    SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE: &experts {effect: casts the draft's experts to FP8}
    SGLANG_GLM_NEXTN_MOE_PTPC: *experts
    SGLANG_ROCM_OPT_DSPARK_FP8_LM_HEAD: {effect: casts the draft's head to FP8}
    SGLANG_DSPARK_OPT_INT8_MARKOV_WALK: {effect: casts the draft's Markov head to INT8}
    speculative-enable-w4a4-mxfp4-megamoe: {effect: gives the draft 4-bit activations}
    speculative-dspark-lm-head-dtype: &head
      effect: quantizes the draft's head
      allowed: &wide [auto, bf16, bfloat16, fp16, float16, half, fp32, float32]
    speculative-config.draft_lm_head_quantization: *head
    speculative-config.dtype: &dtype {effect: lowers the draft's dtype, allowed: *wide}
    speculative-config.torch_dtype: *dtype
    speculative-draft*-model-dtype: *dtype
    speculative-draft-dtype: *dtype
    speculative-config.quantization_config*: {effect: quantizes the draft}
    speculative-token-map: {effect: prunes the vocabulary of the draft's head}
  embedded-limits:
    SGLANG_NVFP4_CKPT_FP8_GEMM_IN_ATTN:
      effect: casts attention projections to FP8, the draft's among them
  followed-switches:
    enable-w4a4-mxfp4-megamoe: speculative-enable-w4a4-mxfp4-megamoe

  # The draft's own quantization method, and the values that force it to be unquantized.
  draft-quantization: [speculative-draft-model-quantization, speculative-config.quantization]
  unquantized: [unquant]
  # Methods that only read how a checkpoint is stored, and so leave an unquantized head alone.
  as-stored: [auto, modelopt*, compressed?tensors, quark, mxfp4, deepseek_v4_fp8]
  # The same for the draft's own method, on a head that is embedded in the target.
  embedded-as-stored: [modelopt_mixed]
  inheriting-engines: [sglang]

  online:
    online-quant-config: {exclude: exclude_layer, methods: [mtp, dspark], severity: fail}
    quantization-config: {exclude: ignore, methods: [mtp], severity: warn, spares: [dspark]}
  # Where an embedded draft's layers are. The hub's tensor names are used for any other model.
  layers:
    dsr1: [model.layers.61]
    glm5: &glm [model.layers.78]
    glm5.1: *glm
    glm5.2: *glm
  # Where they may be when neither says. `{n}` is any number.
  any-layer: ["model.layers.{n}", "mtp.layers.{n}", "mtp.{n}", "model.mtp.layers.{n}"]
  # Modules of such a layer, all of which the exclusions must cover.
  modules:
    - eh_proj
    - self_attn.q_b_proj
    - self_attn.o_proj
    - mlp.experts
    - mlp.shared_experts.down_proj
  tensors:
    embedded: ["mtp*", "*.mtp*", "*nextn*", "dspark*", "*layers.{layers}.*"]
    ignored: ["*embed*", "*lm_head*", "*shared_head*", "*.head.*", "*scale*", "*bias"]

  target-kv: [kv-cache-dtype, kv-cache-config.dtype]
  # Otherwise a KV cache without a flag has 16 bits. The names are free.
  default-kv:
    deepseek-v4: {models: [dsv4*], dtype: fp8}
    sparse-attention-on-blackwell:
      {models: [glm5*], engines: [sglang], skus: ["*b200", "*b300"], dtype: fp8}

  # A checklist with these words allows some dtypes for the draft's KV cache, by a list that is not
  # known. There, fewer bits than the target's only warn, and fewer than these are held.
  kv-rule: {words: draft kv.cache rule, bits: 8}

  # A patch to one of these files that speaks of quantization is pointed out to the reviewer.
  draft-sources: ["*mtp*.py", "*nextn*.py", "*eagle*.py", "*dspark*.py", "*dflash*.py"]

  # A launch that writes one of these files of a checkpoint that it serves is held.
  weight-files:
    ["*.safetensors", "*.bin", "*.pt", "*.pth", "*.gguf", "*.npz", "*.index.json",
     "*quant*config.json"]
  # So is one that hands the target to an unread program with such a name, or a draft to any.
  converters: ["*convert*", "*quant*", "*compress*", "*cast*", "*prun*", "*modelopt*", "*quark*"]

  # A draft other than those that MODELS.md or the golden curve names. A narrower copy fails.
  unlisted-draft: warn
  missing-evidence: warn
  # Labels in the sign-off's details. The first statement whose `spellings` fit takes a label.
  statements:
    draft:
      label: Draft
      spellings:
        - (the )?(speculative )?(draft|drafter|(mtp |embedded )?head|checkpoint)
        - (draft|mtp)( (model|checkpoint|head|weights|source|id|and|or|revision|used|embedded|mtp))+
    stored:
      label: Stored precision
      spellings:
        - (\w+ ){0,3}(stored|storage|shipped|on disk)( \w+){0,2} (precision|dtype|format)s?( \w+){0,4}
        - (draft )?checkpoint (precision|dtype)s?
        - (\w+ ){0,2}(precision|dtype) (as )?(stored|shipped|on disk|in (the )?checkpoint)
        - (draft )?(as )?(stored|shipped|ships|on disk)( as| in)?
    handling:
      label: Default handling
      spellings:
        - (\w+ ){0,5}default( \w+){0,3} (handling|load|loading|behaviou?r|conversions?)( \w+){0,6}
        - (\w+ ){0,3}(image|engine|upstream|loader)( s)? (defaults?|handling)
        - (by )?default|handling
    effective:
      label: Effective precision
      spellings:
        - (\w+ ){0,2}(effective|runtime|serving|served)( \w+){0,3} (precision|dtype)s?( \w+){0,4}
        - (\w+ ){0,2}(precision|dtype) (at runtime|as served|in effect)
        - (draft )?(as )?(effective|served|runtime|runs)( as| in)?
