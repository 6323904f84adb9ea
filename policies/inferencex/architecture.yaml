# Settings are named as in `flags`. A limit is kept by a setting that is absent or off, or whose
# value fits `allowed`.
architecture:
  override-flags:
    - hf-overrides
    - json-model-override-args
    - model-kwargs
    - speculative-config.hf_overrides

  # Keys of a model's config, at any depth. One that is neither here nor harmless is held.
  keys:
    index_topk_freq: &frequency {effect: skips the indexer in some layers, allowed: ["1"]}
    index_topk_pattern: &indexer {effect: skips the indexer in some layers}
    use_index_cache: *indexer
    indexer_types: *indexer
    index_skip*: *indexer
    skip_index*: *indexer
    index_topk: &attention {effect: changes how many tokens attention reads}
    sparse_topk*: *attention
    "*sliding_window": *attention
    attention_chunk_size: *attention
    compress_ratios: *attention
    num_hidden_layers: &layers {effect: changes the model's layers}
    num_layers: *layers
    n_layer*: *layers
    layer_types: *layers
    full_attention_interval: *layers
    first_k_dense_replace: *layers
    moe_layer_freq: *layers
    "*experts": &experts {effect: changes how many experts run}
    "*experts_per_tok*": *experts
    n_shared_experts: *experts
    moe_top*: *experts
    top_k: *experts
    topk_group: *experts
    "*_heads": &size {effect: changes the model's heads or width}
    n_head: *size
    "*head_dim": *size
    "*hidden_size": *size
    "*intermediate_size": *size
    "*_lora_rank": *size
    # Naming the wide type lowers nothing. `accuracy` judges the others, where it is in force.
    "*ssm_dtype": &precision
      effect: changes a precision in the model's config
      allowed: [float32]
      severity: hold
    ple_embedding_dtype: {<<: *precision, allowed: [bfloat16, float32]}
  harmless-keys:
    - max_position_embeddings
    - model_max_length
    - max_model_len
    - num_nextn_predict_layers
    - "*_token_id"
    - pard_token
    - use_cache
    - auto_map
    - transformers_version
    - ple_offload_embedding

  # Overrides that restate what a model ships with, by model prefix and lower-case name.
  native:
    dsr1: {num_hidden_layers: ["61"], tllm_override_layer_num: ["61"]}
    glm5.2:
      use_index_cache: ["true"]
      index_topk_freq: ["4"]
      index_topk_pattern:
        - FFFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSSFSSS

  # The same changes as flags or variables of their own. `native` applies to the part after a dot.
  limits:
    "*index?topk?freq": *frequency
    "*INDEX_TOPK_FREQ": *frequency
    "*index?topk?pattern": *indexer
    "*use?index?cache": *indexer
    "*USE_INDEX_CACHE": *indexer
    "*skip?index*": *indexer
    "*SKIP_INDEX*": *indexer
    sparse-attention-config.algorithm:
      effect: skips part of attention, which the model may not do natively
      allowed: [dsa, deepseek*, minimax*]
      severity: warn
    # Zero, or less, leaves the count alone.
    "*OVERRIDE_LAYER_NUM": &count {effect: changes the model's layers, allowed: ["-*"]}
    "*OVERRIDE_NUM_LAYERS": *count
    "*NUM_HIDDEN_LAYERS*": *count
    "*num?hidden?layers*": *count
    num-layers: *count
    "*OVERRIDE*LAYER*": &layer-switch {effect: may change the model's layers, severity: hold}
    "*LAYER*OVERRIDE*": *layer-switch
    "*_NUM_LAYERS": *layer-switch
    "*_SKIP_LAYERS": *layer-switch
    "*override*layer*": *layer-switch
    "*layer*override*": *layer-switch
    # A value that names the served checkpoint replaces nothing.
    hf-config-path: &replaced
      effect: replaces the model's config with a file that cannot be compared with it
      severity: hold
    decrypted-config-file: *replaced
    decrypted-draft-config-file: *replaced
    "*hf?config?path": *replaced
    "*model?config?path": *replaced
    "*model?config?file": *replaced
    "*HF_CONFIG_PATH": *replaced
    "*MODEL_CONFIG_PATH": *replaced

  # The names of a model's config file, and patterns of paths in lower case that hold models. A
  # folder that the server loads from, or an unknown one, holds a model too.
  config-files: [config.json]
  model-folders: ["*model*", "*snapshots*", "*huggingface*", "*hf?hub*", "*checkpoint*"]
  # Where srt-slurm mounts the served checkpoint.
  model-mounts: [/model]

  # Banned for models that MODELS.md adds on or after the date, or does not list.
  integer-all-reduce: &all-reduce
    "*QUICK_REDUCE_QUANTIZATION":
      effect: quantizes all-reduce
      fix: Set the variable to `NONE` in every role.
    enable-quant-communications: {effect: quantizes all-reduce}
  integer-all-reduce-banned-from: 2026-11-01

  # Allowed, as long as evals run with them. So are the `native` overrides.
  needs-eval:
    <<: *all-reduce
    online-quant-config.global_quant_config: {effect: quantizes weights at load}

  # Besides simulated acceptance, what an eval's server may set otherwise.
  context-lengths: [max-model-len, context-length, max-seq-len, "*MAX_MODEL_LEN"]
  may-differ-in-evals:
    ["*CONTEXT_LEN*", "*_SIMULATE_ACC_*", sampling-backend, enable-speculative-sampling, "*EVAL*"]
