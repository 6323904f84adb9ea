# `recipe-match`: each distinct launch is compared with the closest single command that upstream
# documents for the same checkpoint, GPU and role.
cookbook:
  engines:
    vllm:
      title: vLLM cookbook page
      repository: vllm-project/recipes
      pages: [recipes.vllm.ai, docs.vllm.ai/projects/recipes]
      # Read for the site's pages at commits of `repository` that have a `sources.yaml`.
      homes: {vllm-project/vllm: recipes, vllm-project/vllm-omni: recipes}
    sglang:
      title: SGLang cookbook page
      repository: sgl-project/sglang
      pages:
        - docs.sglang.io/cookbook
        - docs.sglang.ai/cookbook
        - lmsysorg.mintlify.app/cookbook
        - cookbook.sglang.io
      holds-engine: true
      retired-repositories: [sgl-project/sgl-docs, sgl-project/sgl-cookbook]

  # Multi-node configs were exempt before this day.
  multi-node-from: 2026-10-01

  # A setting is `added` when only the benchmark has it, and `omitted` when only the recipe does.
  # It is `contradicted` when the page sets it for the GPU and role, and gives the benchmark's
  # value nowhere for that GPU.
  # Names are the canonical ones of the `flags` section. The most specific pattern decides,
  # and between equals the later class; so a new class can take a setting over. A setting that no
  # class covers is not compared.
  classes:
    unknown:
      {added: warn, changed: warn, omitted: warn,
       settings: ["[a-z]*", "VLLM_*", "SGLANG_*", "AITER_*", "ROCM_*"]}

    major:
      added: fail
      changed: fail
      omitted: warn
      settings:
        # Stands for the role, in every engine, when a page has no disaggregated command.
        - disaggregation-mode
        - enable-dp-attention
        - quantization
        - quantization-config*
        - dtype
        - kv-cache-dtype
        - attention-config.use_fp4_indexer_cache
        - attention-config.indexer_kv_dtype
        - enable-deepseek-v4-fp4-indexer
        - mamba-ssm-dtype
        - attention-config.backend
        - attention-backend
        - prefill-attention-backend
        - decode-attention-backend
        - moe-backend
        - moe-runner-backend
        - moe-a2a-backend
        - enable-flashinfer-allreduce-fusion
        - flashinfer-allreduce-fusion-backend
        - enable-aiter-allreduce-fusion
        - VLLM_ROCM_USE_AITER
        - SGLANG_USE_AITER
        - speculative-config.method
        - speculative-config.model
        - speculative-algorithm
        - speculative-draft-model-path
        - hf-overrides*
        - json-model-override-args*

    # Using the technique at all is major; its degree is not.
    parallelism:
      added: fail
      changed: warn
      omitted: warn
      settings:
        - data-parallel-size
        - pipeline-parallel-size
        - decode-context-parallel-size
        - prefill-context-parallel-size

    # Major by the checklist's wording, but a sweep varies them on purpose.
    sweep:
      {added: warn, changed: warn, omitted: warn,
       settings: [tensor-parallel-size, expert-parallel-size, enable-expert-parallel,
                  enable-dp-lm-head]}

    secondary:
      added: warn
      changed: warn
      omitted: warn
      settings:
        - speculative-config.*
        - speculative-num-steps
        - speculative-num-draft-tokens
        - speculative-eagle-topk
        - attention-config.*
        - enable-eplb
        - kv-transfer-config.kv_connector
        - language-model-only
        - block-size
        - page-size
        - enable-symm-mem
        - enable-two-batch-overlap
        - disable-shared-experts-fusion
        - enable-hierarchical-cache
        - hicache-*
        - "*QUICK_REDUCE_QUANTIZATION"
        - VLLM_ROCM_USE_AITER_*
        - SGLANG_OPT_*
        - DYN_ROUTER_*

    # Free where the page is silent, and binding where it is not.
    backends:
      added: warn
      changed: warn
      omitted: warn
      contradicted: fail
      settings:
        - "*backend"
        - "*_BACKEND"
        - "*-dtype"
        - attention-config.*backend
        - attention-config.*dtype
        - speculative-config.*backend
        - speculative-config.*dtype
        - hicache-*-backend

    routing:
      {added: warn, changed: warn, omitted: warn, contradicted: fail,
       settings: [router-mode, policy, prefill-policy, decode-policy]}

    # Tuning, and the harness's own plumbing.
    ignored:
      added: pass
      changed: pass
      omitted: pass
      settings:
        - model
        - config
        - served-model-name
        - trust-remote-code
        - host
        - port
        - "*-port"
        - "*-ports"
        - "*-addr"
        - "*-address"
        - nnodes
        - node-rank
        - headless
        - base-gpu-id
        - data-parallel-size-local
        - data-parallel-start-rank
        - data-parallel-*-lb
        - distributed-executor-backend
        - api-server-count
        - disaggregation-ib-device
        - is-*-worker
        - omni
        - request-plane
        - "*pd-disaggregation"
        - prefill
        - decode
        - worker-urls
        - model-id
        - health-check-*
        - disable-circuit-breaker
        - kv-transfer-config.*
        - kv-events-config*
        - "*-parser"
        - "*-parser-plugin"
        - enable-auto-tool-choice
        - "*chat-template*"
        - tokenizer*
        - skip-tokenizer-init
        - "*log-level*"
        - "*-log"
        - "*-log-*"
        - "*-logging*"
        - log-requests*
        - "*metrics*"
        - enable-cache-report
        - enable-prompt-tokens-details
        - "*-timeout"
        - "*-timeout-*"
        - load-format
        - model-loader-*
        - weight-loader-*
        - safetensors-load-strategy
        - enable-ep-weight-filter
        - download-dir
        - seed
        - random-seed
        - "*prefix-caching*"
        - "*radix-cache*"
        - "*cuda-graph*"
        - "*cudagraph*"
        - compilation-config*
        - enforce-eager
        - "*autotune*"
        - gpu-memory-utilization
        - mem-fraction-static
        - max-model-len
        - context-length
        - allow-auto-truncate
        - max-num-seqs
        - max-num-batched-tokens
        - max-running-requests
        - max-prefill-tokens
        - max-total-tokens
        - max-mamba-cache-size
        - "*chunked-prefill*"
        - async-scheduling
        - schedule-*
        - "*-interval"
        - "*prefill-delayer*"
        - num-continuous-decode-steps
        - long-prefill-token-threshold
        - enable-mixed-chunk
        - incremental-streaming-output
        - numa-*
        - "*-memory-ratio"
        - swa-full-tokens-ratio
        - skip-server-warmup
        # Simulated acceptance is `golden-al`'s business.
        - speculative-config.rejection_sample_method
        - speculative-config.synthetic_*
        - SGLANG_SIMULATE_ACC_*
        - SGLANG_RADIX_FORCE_MISS
        - "*_TORCH_PROFILER_DIR"
        - "*_LOG_LEVEL"
        - "*_TIMEOUT*"
        - "*_LOGGING_*"
        - "*_LOG_*"
        - "*_WARMUP"
        - "*_PREFIX_CACHE_*"
        - SGLANG_DEFAULT_THINKING
        - "*_REASONING_EFFORT"
        - "*_CACHE_ROOT"
        - "*_CACHE_DIR"
        - "*_SIDE_CHANNEL_*"
        - "*_HOST_IP"
        - VLLM_ALLOW_LONG_MAX_MODEL_LEN
        - SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN

  # Variables and flags that say the same as another flag.
  flag-variables:
    SGLANG_MAMBA_SSM_DTYPE: mamba-ssm-dtype
    DYN_ROUTER_MODE: router-mode
    speculative-dflash-block-size: speculative-num-draft-tokens

  # Each router with its other names, as a program or as a recipe's `frontend.type` and `-frontend`.
  # One is compared only where the page documents the same router.
  routers:
    dynamo.frontend: [dynamo-frontend]
    vllm-router: [vllm-router-frontend]
    sgl-router: [sglang_router.launch_router, sglang-router, sglang-frontend, sglang-router-frontend]
    smg: [smg-frontend]
  # A router's settings that take the value of another when they are left out.
  router-fallbacks: {prefill-policy: policy, decode-policy: policy}

  # Settings, as lower-case `name=value`, that run only on one family of GPUs. A page that offers
  # one without a limit says nothing about other GPUs, and no fix names it there. The limits are
  # those of each backend's `supports_compute_capability` in vLLM, and of SGLang's server_args.py.
  runs-on:
    NVIDIA:
      ["*backend=*flashinfer*", "*backend=*trtllm*", "*backend=*cutlass*", "*backend=*cutedsl*",
       "*backend=flashmla*", "*backend=deep*gemm*", "*backend=*marlin", "*backend=humming",
       "*backend=*b12x", "*backend=fa[34]", "*backend=flash_attn_mla*", "*backend=fi_a2a",
       "*flashinfer*=true", "*flashinfer*=1"]
    SM10x:
      ["*backend=tokenspeed_mla", "*backend=prims_ts", "*backend=flashinfer_trtllm*",
       "*backend=flashinfer_ts", "*backend=flashinfer_mla", "*backend=flashinfer_mla_sparse",
       "*backend=cutlass_mla"]
    Hopper:
      ["*backend=flash_attn_mla", "*backend=flash_attn_mla_sparse", "*backend=*_sm90",
       "*backend=hpc*"]
    AMD:
      ["*backend=*aiter*", "*backend=rocm_*", "*backend=flydsl", "*backend=wave", "*backend=mori*",
       "*aiter*=true", "*aiter*=1", "vllm_rocm_*", "rocm_*"]

  # A checkpoint's name is its model's up to the first of these words, which name a format.
  formats: ["*fp[468]", bf16, fp16, "int[48]", "w[48]a*", awq, gptq, gguf, quark, quantized]

  # What `reviewbot cookbook --patch` leaves out, since it serves only the benchmark or its cluster.
  unpublished:
    [served-model-name, "*host", "*-port", "*_port", "*.port", "*_PORT", "*-addr", "*-address",
     "*metrics*", "*timeout*", "*_TIMEOUT*", "*seed", "*_DIR", "*_LOG_LEVEL", "*_CACHE_ROOT",
     "*_HOST", "*_IP", "*api-key", "*_API_KEY", hf-token, disaggregation-ib-device,
     disable-uvicorn-access-log, enable-cache-report, speculative-config.rejection_sample_method,
     speculative-config.synthetic_*, SGLANG_SIMULATE_ACC_*, SGLANG_RADIX_FORCE_MISS]

  # Components of SGLang's pages that show no command. Any other that shows none is not understood.
  inert-components: [Playground, "*Calculator*", "*ModelTags", PopularModels]

  # Settings that come and go with another, and are then graded and reported with it.
  companions:
    enable-dp-attention: [data-parallel-size, enable-dp-lm-head]
    enable-flashinfer-allreduce-fusion: [flashinfer-allreduce-fusion-backend]
    speculative-algorithm: [speculative-num-steps, speculative-num-draft-tokens]
    speculative-config.method: [speculative-config.num_speculative_tokens]

  # `prose` and `drift` do not excuse a setting that the page advises against.
  allowances:
    # Only the page's text or its Playground offers the value.
    prose: warn
    # The recipe had the value when the config was merged, and upstream changed it since.
    drift: warn
    # MODELS.md prescribes the draft, but the cookbook lacks it.
    prescribed-draft: warn

  # Read from vLLM 0.36, and from SGLang 0.5.17 and 1.0.1. A switch that is off (`false`, `0`)
  # counts as absent unless it is listed here as on by default.
  defaults:
    all:
      source: vllm/engine/arg_utils.py and python/sglang/srt/server_args.py
      values:
        "*-parallel-size": ["1"]
        "*dtype": [auto]
        # `auto` already computes in 16 bits, so naming the usual type gains nothing.
        dtype: [bfloat16]
        "*backend": [auto]
        moe-a2a-backend: [none]
        speculative-eagle-topk: ["1"]
    server:
      source: &server-args python/sglang/srt/server_args.py
      engine: sglang
      values:
        disaggregation-transfer-backend: [mooncake]
        hicache-io-backend: [kernel]
        prefill-attention-backend: [=attention-backend]
        decode-attention-backend: [=attention-backend]
        speculative-draft-kv-cache-dtype: [=kv-cache-dtype]
    context-exchange-earlier:
      source: *server-args
      engine: sglang
      checkpoints: ["*/DeepSeek*", "*/GLM-5*", "*/Kimi-K2*", "*/Kimi-K3"]
      before: [0, 5, 20]
      values: {dcp-comm-backend: [ag_rs]}
    # On B200 and B300 it is the first for a group that spans nodes, and else the second.
    context-exchange:
      source: &overrides python/sglang/srt/arg_groups/overrides.py
      engine: sglang
      since: [0, 5, 20]
      gpus: [Hopper, b200, b300, AMD]
      values: {dcp-comm-backend: [a2a]}
    context-exchange-nvlink:
      source: *overrides
      engine: sglang
      since: [0, 5, 20]
      gpus: [Blackwell]
      values: {dcp-comm-backend: [fi_a2a]}
    draft-cache:
      source: vllm/config/speculative.py
      engine: vllm
      values: {speculative-config.kv_cache_dtype: [=kv-cache-dtype]}
    vllm-attention-blackwell:
      source: &cuda vllm/platforms/cuda.py
      engine: vllm
      checkpoints: &full-attention
        ["*/MiniMax-M2*", "*/MiniMax-M3", "*/MiniMax-M3-*", "*/Qwen3.5*", "*/gpt-oss*"]
      gpus: [Blackwell]
      values: {attention-config.backend: [flashinfer]}
    vllm-attention-hopper:
      source: *cuda
      engine: vllm
      checkpoints: *full-attention
      gpus: [Hopper]
      values: {attention-config.backend: [flash_attn]}
    vllm-deepseek-v4-attention:
      source: vllm/models/deepseek_v4/nvidia/model.py
      engine: vllm
      checkpoints: ["*/DeepSeek-V4-*"]
      gpus: [Hopper, Blackwell]
      values: {attention-config.backend: [flashmla_sparse_dsv4]}
    mxfp8-experts-mi355x:
      source: vllm/model_executor/layers/fused_moe/oracle/mxfp8.py
      engine: vllm
      checkpoints: ["*MXFP8*"]
      gpus: [gfx950]
      when: [VLLM_ROCM_USE_AITER]
      unless: [enable-expert-parallel]
      values: {moe-backend: [aiter]}
    aiter-parts:
      source: vllm/envs.py
      engine: vllm
      values:
        VLLM_ROCM_USE_AITER_MOE: ["1"]
        VLLM_ROCM_USE_AITER_MLA: ["1"]
        VLLM_ROCM_USE_AITER_MHA: ["1"]
    experts-follow-all-to-all:
      source: *overrides
      engine: sglang
      when: [moe-a2a-backend]
      values: {expert-parallel-size: [=tensor-parallel-size]}
    rocm-image:
      source: docker/rocm.Dockerfile
      engine: sglang
      gpus: [AMD]
      values: {SGLANG_USE_AITER: ["1"]}
    # Naming the format that a checkpoint is stored in quantizes nothing.
    stored-fp8:
      source: &stored the checkpoint's config.json
      checkpoints:
        ["*FP8*", deepseek-ai/DeepSeek-R1, deepseek-ai/DeepSeek-R1-0528, deepseek-ai/DeepSeek-V3*,
         MiniMaxAI/MiniMax-M2*]
      values: {quantization: [fp8]}
    stored-deepseek-v4:
      source: *stored
      checkpoints: [deepseek-ai/DeepSeek-V4*]
      values: {quantization: [deepseek_v4_fp8]}
    stored-mxfp8:
      source: *stored
      checkpoints: ["*MXFP8*"]
      values: {quantization: [mxfp8]}
    stored-nvfp4:
      source: *stored
      checkpoints: ["*NVFP4*", "nvidia/*FP4*"]
      values: {quantization: [modelopt_fp4, modelopt]}
    stored-mxfp4:
      source: *stored
      checkpoints: ["*MXFP4*", openai/gpt-oss-*, moonshotai/Kimi-K3*]
      values: {quantization: [mxfp4, quark]}
    deepseek-r1-attention:
      source: *overrides
      engine: sglang
      checkpoints: ["*/DeepSeek-R1*", "*/DeepSeek-V3", "*/DeepSeek-V3-*", "*/DeepSeek-V3.1*"]
      gpus: [Blackwell]
      values: {attention-backend: [trtllm_mla]}
    deepseek-r1-attention-amd:
      source: *server-args
      engine: sglang
      checkpoints: ["*/DeepSeek-R1*"]
      gpus: [AMD]
      when: [tensor-parallel-size=8]
      values: {attention-backend: [aiter]}
    experts-blackwell:
      source: *overrides
      engine: sglang
      checkpoints:
        ["*/DeepSeek-R1*", "*/DeepSeek-V3*", "*/GLM-5*FP[48]", "*/Kimi-K2.[56]*", "*/Qwen3.5*"]
      gpus: [Blackwell]
      unless: [moe-a2a-backend]
      values: {moe-runner-backend: [flashinfer_trtllm]}
    qwen3.5-attention-blackwell:
      source: *overrides
      engine: sglang
      checkpoints: ["*/Qwen3.5*"]
      gpus: [Blackwell]
      when: [speculative-algorithm, disable-radix-cache]
      values: {attention-backend: [trtllm_mha]}
    qwen3.5-attention-amd:
      source: *server-args
      engine: sglang
      checkpoints: ["*/Qwen3.5*"]
      gpus: [AMD]
      values: {attention-backend: [aiter]}
    attention-hopper:
      source: *server-args
      engine: sglang
      checkpoints: ["*/DeepSeek-R1*", "*/Qwen3.5*"]
      gpus: [Hopper]
      values: {attention-backend: [fa3]}
    deepseek-v4:
      source: *overrides
      engine: sglang
      checkpoints: ["*/DeepSeek-V4*"]
      values: {attention-backend: [dsv4], page-size: ["256"], kv-cache-dtype: [fp8_e4m3]}
    deepseek-v4-experts-amd:
      source: vllm/model_executor/layers/fused_moe/oracle/mxfp4.py
      engine: vllm
      checkpoints: [deepseek-ai/DeepSeek-V4*]
      gpus: [AMD]
      when: [VLLM_ROCM_USE_AITER]
      values: {moe-backend: [aiter]}
    sparse-attention:
      source: *overrides
      engine: sglang
      checkpoints: &sparse ["*/GLM-5*", "*/DeepSeek-V3.2*"]
      values: {attention-backend: [dsa]}
    sparse-attention-blackwell:
      source: *overrides
      engine: sglang
      checkpoints: *sparse
      gpus: [Blackwell]
      values: {kv-cache-dtype: [fp8_e4m3]}
    sparse-attention-others:
      source: *overrides
      engine: sglang
      checkpoints: *sparse
      gpus: [Hopper, gfx942]
      values: {kv-cache-dtype: [bfloat16]}
    sparse-attention-gfx950-earlier:
      source: *overrides
      engine: sglang
      checkpoints: *sparse
      gpus: [gfx950]
      before: [1]
      values: {kv-cache-dtype: [bfloat16]}
    sparse-attention-gfx950:
      source: *overrides
      engine: sglang
      checkpoints: *sparse
      gpus: [gfx950]
      since: [1]
      values: {kv-cache-dtype: [fp8_e4m3]}
    all-reduce-fusion:
      source: *overrides
      engine: sglang
      checkpoints:
        ["*/DeepSeek-R1*", "*/DeepSeek-V3*", "*/GLM-5*", "*/Qwen3.5*", "*/Kimi-K2.5*", "*/gpt-oss*"]
      gpus: [Hopper, Blackwell]
      unless: [enable-dp-attention, moe-a2a-backend]
      values: {enable-flashinfer-allreduce-fusion: ["true"]}
    # With DP attention the fusion is never applied, whichever way it is switched.
    all-reduce-fusion-idle:
      source: python/sglang/srt/layers/communicator.py
      engine: sglang
      when: [enable-dp-attention]
      values: {enable-flashinfer-allreduce-fusion: ["true", "false"]}
    sparse-kernels-blackwell:
      source: *overrides
      engine: sglang
      checkpoints: *sparse
      gpus: [Blackwell]
      unless: [kv-cache-dtype, enable-hisparse]
      values: {dsa-prefill-backend: [trtllm], dsa-decode-backend: [trtllm]}
    sparse-kernels-amd-earlier:
      source: *overrides
      engine: sglang
      checkpoints: *sparse
      gpus: [AMD]
      before: [0, 5, 20]
      values: {dsa-prefill-backend: [tilelang], dsa-decode-backend: [tilelang]}
    sparse-kernels-amd:
      source: *overrides
      engine: sglang
      checkpoints: ["*/GLM-5*", "*/DeepSeek-V3.2*", "*/Kimi-K3.1*"]
      gpus: [AMD]
      since: [0, 5, 20]
      values: {dsa-prefill-backend: [triton], dsa-decode-backend: [triton]}
    recurrent-state:
      source: python/sglang/srt/configs/mamba_utils.py
      engine: sglang
      checkpoints: ["*/Kimi-K3*", "*/Qwen3.5*", "*/Qwen3.8-Flash-Next*"]
      values: {mamba-ssm-dtype: [float32]}
    kimi-k3.1:
      source: *overrides
      engine: sglang
      checkpoints: ["*/Kimi-K3.1*"]
      values: {kv-cache-dtype: [fp8_e4m3], page-size: ["64"], attention-backend: [dsa]}
    # The first kernel was the default before the second.
    kimi-k3.1-sparse-kernels:
      source: *overrides
      engine: sglang
      checkpoints: ["*/Kimi-K3.1*"]
      gpus: [Blackwell]
      values:
        dsa-prefill-backend: [flashmla_kv, prims_ts]
        dsa-decode-backend: [flashmla_kv, prims_ts]
    kimi-k3-experts:
      source: python/sglang/srt/arg_groups/model_overrides/kimi_k3.py
      engine: sglang
      checkpoints: [moonshotai/Kimi-K3*]
      gpus: [Blackwell]
      values: {moe-runner-backend: [flashinfer_mxfp4]}
    # The engine takes this from the checkpoint; the page's default option adds no flag for it.
    muse-spark:
      source: docs/src/snippets/configs/meta-models/muse-spark.jsx
      engine: sglang
      checkpoints: ["*/Muse-Spark*NVFP4*"]
      gpus: [NVIDIA]
      values: {kv-cache-dtype: [fp8_e4m3]}
    muse-spark-draft:
      source: &muse-spark python/sglang/srt/arg_groups/muse_spark_hook.py
      engine: sglang
      checkpoints: ["*/Muse-Spark*"]
      gpus: [Hopper, Blackwell]
      values: {speculative-draft-attention-backend: [fa4]}
    muse-spark-experts-blackwell:
      source: *muse-spark
      engine: sglang
      checkpoints: ["*/Muse-Spark*NVFP4*"]
      gpus: [Blackwell]
      values: {moe-runner-backend: [flashinfer_trtllm]}
    muse-spark-experts-hopper:
      source: *muse-spark
      engine: sglang
      checkpoints: ["*/Muse-Spark*NVFP4*"]
      gpus: [Hopper]
      values: {moe-runner-backend: [marlin]}

  # Each GPU with the families by which a page may refer to it.
  gpus:
    h100: [Hopper, NVIDIA]
    h200: [Hopper, NVIDIA]
    b200: [Blackwell, SM10x, NVIDIA]
    b300: [Blackwell, SM10x, NVIDIA]
    gb200: [Blackwell, SM10x, NVIDIA]
    gb300: [Blackwell, SM10x, NVIDIA]
    vr200: [Rubin, SM10x, NVIDIA]
    rtx6000pro: [NVIDIA]
    mi300x: [AMD, ROCm, gfx942, CDNA3]
    mi325x: [AMD, ROCm, gfx942, CDNA3]
    mi355x: [AMD, ROCm, gfx950, CDNA4]
    mi455x: [AMD, ROCm]
  # A lower-case word that names hardware, benchmarked or not.
  gpu-pattern: 'g?[bh][123]00|h20|[ah]800|a100|gb10|vr\d00|mi\d{3}x?|rtx\w*|xeon\d?|tpu|xpu|npu|ascend'
  gpu-aliases: {mi300: mi300x, mi325: mi325x, mi355: mi355x, rtx6000: rtx6000pro}
  # Where the vLLM recipes have another id for a runner's GPU.
  vllm-gpu-ids: {rtx6000pro: rtx_pro_6000_8x}
  # What the knobs of SGLang's Playground add, where its data does not say. `{}` is the id of each
  # entry in a list of that name.
  playground-knobs:
    dpAttn: [--enable-dp-attention --dp-size 8]
    pdDisagg: [--disaggregation-mode prefill, --disaggregation-mode decode]
    hicache: [--enable-hierarchical-cache]
    backends: ["--hicache-storage-backend {}"]
    transferBackends: ["--disaggregation-transfer-backend {}"]
