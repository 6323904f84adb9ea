# How engines spell their settings. A setting's name is its flag without the leading dashes, with
# dashes for underscores up to the first dot; a key of a JSON value follows a dot, as in
# `speculative-config.method`. A variable's name is its own. `*` in a pattern matches anything.
flags:
  # Flags that take no value, so that an unknown word after one could be any other flag.
  switches:
    - enable-*
    - disable-*
    - no-*
    - skip-*
    - allow-*
    - use-*
    - "*-enable-*"
    - "*-use-*"
    - "*-only"
    - trust-remote-code
    - async-scheduling
    - enforce-eager
    - headless
    - numa-bind
    - incremental-streaming-output
    - weight-loader-prefetch-checkpoints
    - publish-*
    - with-mtp
  # Flags that take several words.
  lists: [served-model-name, cuda-graph-bs*, "*capture-sizes", "*-buckets", lora-paths]
  caseless: ["*backend", "*dtype", "*quantization", "*method", speculative-algorithm, "*decoding_type"]
  checkpoints:
    - model
    - speculative-config.model
    - speculative-config.speculative_model
    - speculative-draft-model-path
    - draft-model

  # Speculative methods and verifiers, as the golden curves name them.
  methods: {eagle: mtp, nextn: mtp}
  methods-by-model:
    minimaxm3: {eagle: eagle3, nextn: eagle3}
  verifiers: {synthetic: block}

  # What an image sets when the launch does not. The names are free.
  image-defaults:
    sglang-on-rocm:
      engines: [sglang]
      skus: [mi*]
      variables: {ROCM_QUICK_REDUCE_QUANTIZATION: INT8}
      ineffective: ["", "0"]

  engines:
    vllm:
      aliases:
        tp: tensor-parallel-size
        pp: pipeline-parallel-size
        dp: data-parallel-size
        dpl: data-parallel-size-local
        dcp: decode-context-parallel-size
        pcp: prefill-context-parallel-size
        ep: enable-expert-parallel
        q: quantization
        sc: speculative-config
        cc: compilation-config
        ac: attention-config
        O: optimization-level
      folds:
        attention-backend: {to: attention-config.backend}
        kernel-config.moe_backend: {to: moe-backend}
        kernel-config.linear_backend: {to: linear-backend}
        kernel-config.sparse_indexer_topk_backend: {to: sparse-indexer-topk-backend}
        spec-method: {to: speculative-config.method}
        spec-model: {to: speculative-config.model}
        spec-tokens: {to: speculative-config.num_speculative_tokens}
      abbreviable:
        - model
        - dtype
        - revision
        - hf-overrides
        - hf-config-path
        - load-format
        - quantization-config
        - kv-cache-dtype
        - kv-transfer-config
        - mamba-cache-dtype
        - mamba-ssm-cache-dtype
        - moe-backend
        - kernel-config
        - block-size
        - enable-eplb
        - eplb-config
        - language-model-only
        - max-model-len
        - stream-interval
        - trust-remote-code
      config-files: [config]
      values:
        kv-cache-dtype: &dtypes {fp8_e4m3: fp8, bf16: bfloat16}
        speculative-config.kv_cache_dtype: *dtypes
        attention-config.indexer_kv_dtype: *dtypes
        speculative-config.method: {"*_mtp": mtp}
        dtype: {half: float16, float: float32}
      speculation:
        method: speculative-config.method
        default-method: mtp
        draft: speculative-config.model
        revision: speculative-config.revision
        length: [speculative-config.num_speculative_tokens]
        kv-dtype: speculative-config.kv_cache_dtype
        sampler: speculative-config.draft_sample_method
        verifier: speculative-config.rejection_sample_method
        default-verifier: standard
        adaptive: speculative-config.enable_adaptive_verification
        acceptance: speculative-config.synthetic_acceptance_length
        acceptance-rate: speculative-config.synthetic_acceptance_rates
        acceptance-needs: {speculative-config.rejection_sample_method: synthetic}

    sglang:
      aliases:
        model-path: model
        tp: tensor-parallel-size
        tp-size: tensor-parallel-size
        dp: data-parallel-size
        dp-size: data-parallel-size
        ep: expert-parallel-size
        ep-size: expert-parallel-size
        pp: pipeline-parallel-size
        pp-size: pipeline-parallel-size
        dcp-size: decode-context-parallel-size
        attention-data-parallel-size: attn-dp-size
        attention-context-parallel-size: attn-cp-size
        moe-data-parallel-size: moe-dp-size
        enable-hicache: enable-hierarchical-cache
        enable-rocm-allreduce-fusion: enable-aiter-allreduce-fusion
        speculative-algo: speculative-algorithm
        speculative-draft-model: speculative-draft-model-path
        nsa-prefill-backend: dsa-prefill-backend
        nsa-decode-backend: dsa-decode-backend
        nsa-topk-backend: dsa-topk-backend
        mamba-scheduler-strategy: mamba-radix-cache-strategy
        cuda-graph-max-bs: cuda-graph-max-bs-decode
      folds:
        attn-dp-size: {to: data-parallel-size, also: {enable-dp-attention: "true"}, "off": ["1"]}
        flashinfer-allreduce-fusion-backend:
          also: {enable-flashinfer-allreduce-fusion: "true"}
          "off": [none]
          implied: [auto]
      abbreviable:
        - dtype
        - revision
        - quantization
        - kv-cache-dtype
        - mamba-ssm-dtype
        - json-model-override-args
        - decrypted-config-file
        - load-format
        - torchao-config
        - ep-dispatch-algorithm
        - enable-hierarchical-cache
        - hicache-size
        - attention-backend
        - moe-runner-backend
        - moe-a2a-backend
        - context-length
        - mem-fraction-static
        - page-size
        - stream-interval
        - trust-remote-code
        - enable-dp-attention
        - enable-dp-lm-head
        - enable-flashinfer-allreduce-fusion
        - enable-aiter-allreduce-fusion
        - enable-deepseek-v4-fp4-indexer
        - enable-quant-communications
        - enable-w4a4-mxfp4-megamoe
        - init-expert-location
        - speculative-num-steps
        - speculative-num-draft-tokens
        - speculative-dspark-block-size
        - speculative-dspark-lm-head-dtype
        - speculative-draft-model-quantization
        - speculative-draft-model-revision
        - speculative-draft-kv-cache-dtype
        - speculative-enable-w4a4-mxfp4-megamoe
        - speculative-token-map
        - speculative-use-block-verification
      config-files: [config]
      variable-prefixes: {SGL_: SGLANG_}
      values:
        attention-backend: {compressed: dsv4, nsa: dsa}
        speculative-algorithm: {nextn: eagle}
        kv-cache-dtype: {bf16: bfloat16}
        speculative-draft-kv-cache-dtype: {bf16: bfloat16}
        dtype: {half: float16, float: float32}
      speculation:
        method: speculative-algorithm
        draft: speculative-draft-model-path
        revision: speculative-draft-model-revision
        length: [speculative-num-steps]
        length-by-method:
          dspark: {speculative-dspark-block-size: 0}
          dflash: {speculative-num-draft-tokens: -1}
        kv-dtype: speculative-draft-kv-cache-dtype
        verifier-switches: {speculative-use-block-verification: block}
        default-verifier: standard
        acceptance: SGLANG_SIMULATE_ACC_LEN

    trtllm:
      aliases:
        model-path: model
        tp-size: tensor-parallel-size
        pp-size: pipeline-parallel-size
        ep-size: moe-expert-parallel-size
      folds:
        speculative-config.speculative_model_dir: {to: speculative-config.speculative_model}
      config-files: [config, extra-llm-api-options, extra-engine-args]
      speculation:
        method: speculative-config.decoding_type
        draft: speculative-config.speculative_model
        length: [speculative-config.max_draft_len, speculative-config.num_nextn_predict_layers]
        verifier-switches: {speculative-config.use_relaxed_acceptance_for_thinking: relaxed}
        default-verifier: standard
        acceptance: TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS
        acceptance-offset: 1

    atom:
      aliases:
        tp: tensor-parallel-size
        dp: data-parallel-size
        dcp: decode-context-parallel-size
      abbreviable:
        - model
        - method
        - draft-model
        - num-speculative-tokens
        - hf-overrides
        - online-quant-config
        - load-dummy
        - fake-eplb
        - kv-cache-dtype
        - enable-expert-parallel
        - enable-dp-attention
        - spec-decode-acceptance-length
        - spec-decode-acceptance-rate
      values:
        kv-cache-dtype: *dtypes
      speculation:
        method: method
        draft: draft-model
        length: [num-speculative-tokens]
        sampler-by-method: {dspark: probabilistic}
        acceptance: spec-decode-acceptance-length
        acceptance-rate: spec-decode-acceptance-rate

    tilert:
      speculation:
        method: with-mtp
        default-method: mtp
        default-method-by-model: {dsv41: dspark}
        length: [num-mtp]
        acceptance: TILERT_SIMULATE_ACC_LEN

    tokenspeed:
      aliases:
        model-path: model
        tp: tensor-parallel-size
        tp-size: tensor-parallel-size
        attn-tp-size: tensor-parallel-size
        dp-size: data-parallel-size
        ep-size: expert-parallel-size
      speculation:
        method: speculative-algorithm
        draft: speculative-draft-model-path
        revision: speculative-draft-model-revision
        length: [speculative-num-steps]
        sampler-by-method: {dspark: greedy}
        sampler-switches:
          dspark: {enable-speculative-sampling: probabilistic}
        verifier: speculative-rejection-sample-method
        acceptance: synthetic-acceptance-length
