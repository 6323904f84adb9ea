# What configs, recipes and the changelog must agree on.
consistency:
  # A field that differs between a row and its recipe fails, unless it is listed here.
  mismatches:
    dcp-size: warn
    spec-decoding: warn

  # By engine: the sizes whose product is a worker's GPUs. Where a switch is named and on, that size
  # divides the others' GPUs and adds none.
  gpu-factors:
    vllm:
      <<: &split {tensor-parallel-size: "", pipeline-parallel-size: ""}
      data-parallel-size: ""
      prefill-context-parallel-size: ""
    sglang: {<<: *split, data-parallel-size: enable-dp-attention}
    trtllm: {<<: *split, context-parallel-size: ""}
    atom: {<<: *split, data-parallel-size: "", prefill-context-parallel-size: ""}
    tokenspeed: {world-size: ""}

  # Caches of KV blocks in host memory, which an agentic row must publish. The names are free.
  # `labels` are the backends that a row may call one, the usual name first. It is in use when one
  # of its `switches` is on and fits, and nothing under `unless` does. The first of its `sizes` that
  # is given counts. `store.` stands for the `store_config` of a recipe's service.
  host-caches:
    hicache:
      labels: [hicache, hicache*, native]
      switches:
        enable-hierarchical-cache: &any ["*"]
        disaggregation-decode-enable-offload-kvcache: *any
      sizes: {hicache-size: &gigabytes {unit: 1.0e+9}}
    hisparse:
      labels: [hisparse, native]
      switches: {enable-hisparse: *any}
    kvstore:
      labels: [kvstore, native]
      default-in: [tokenspeed]
      switches: {kvstore-size: *any, kvstore-ratio: *any}
      unless: {disable-kvstore: ["true"], disable-prefix-caching: ["true"], enable-prefix-caching: ["false"]}
      sizes: {kvstore-size: *gigabytes}
    trtllm:
      labels: [native]
      switches: {kv-cache-config.host_cache_size: *any}
      unless: {kv-cache-config.enable_block_reuse: ["false"]}
      sizes: {kv-cache-config.host_cache_size: {}}
    vllm:
      labels: [vllm-native, native, vllm-offload*, vllm-cpu*]
      switches: {"*.kv_connector": [OffloadingConnector]}
      sizes: &bytes {"*.cpu_bytes_to_use_per_rank": {}, "*.cpu_bytes_to_use": {shared: true}}
    vllm-simple:
      labels: [vllm-simple, vllm-*, native]
      switches: {"*.kv_connector": [SimpleCPUOffloadConnector]}
      sizes: *bytes
    vllm-by-size:
      labels: [vllm-native, vllm-*, native, lmcache*]
      switches: {kv-offloading-size: *any}
      sizes: {kv-offloading-size: {unit: 1073741824, shared: true}}
    lmcache:
      labels: [lmcache, lmcache*]
      switches: {"*.kv_connector": [lmcache*], enable-lmcache: *any, connector: ["*lmcache*"]}
      sizes: {LMCACHE_MAX_LOCAL_CPU_SIZE: *gigabytes}
    mooncake:
      labels: [mooncake, mooncake*]
      switches: {"*.kv_connector": [mooncake*store*], "*-storage-backend": [mooncake]}
      sizes: {store.global_segment_size: {}, MOONCAKE_GLOBAL_SEGMENT_SIZE: {}}
    kvbm:
      labels: [kvbm]
      switches:
        "*.kv_connector": [DynamoConnector]
        connector: ["*kvbm*"]
        kv-connector-config.connector_module: [kvbm*]
    flexkv:
      labels: [flexkv]
      switches: {"*.kv_connector": [flexkv*], enable-flexkv: *any}
    umbp:
      labels: [umbp, umbp*]
      switches: {"*.kv_connector": ["*umbp*"], "*-backend": [umbp*], "*-storage-backend": [mori]}
  # Connectors that only move KV blocks between workers. One that is neither these nor a host cache
  # is held.
  transfer-connectors: [multi*, nixl*, mooncake*, mori*, p2p*, "*tilert*"]
  # Sizes up to this share above the row's host memory only warn. It covers GiB written for GB.
  host-memory-slack: 0.08

  # Each of these must hold a fixed-length request: ISL plus OSL, or ISL for a prefill worker.
  context-settings: [max-model-len, context-length, max-seq-len]

  # Agentic points only. Every engine's default is below the limit.
  max-stream-interval: 60
  stream-settings: [stream-interval]

  # An srt-slurm checkout, or a package installed into the server, that follows a branch.
  moving-pin: fail

  changelog:
    # Any other key of a new entry is held for a maintainer.
    keys:
      - config-keys
      - description
      - pr-link
      - scenario-type
      - append-only
      - evals-only
      - all-evals
      - no-evals
      - eval-min-prefill-ep
      - retired
      - retired-keys
    # Besides the config keys, and the `pr-link` of an entry in the list.
    required: [description]
    excludes:
      append-only: [evals-only, all-evals, eval-min-prefill-ep]
      no-evals: [evals-only, all-evals, eval-min-prefill-ep]
      retired: [scenario-type, append-only, evals-only, all-evals, no-evals, eval-min-prefill-ep]
    # The merge replaces a link that ends in this.
    link-placeholder: XXX
    # Where the target branch has this file, each pull request's entry is a file of its own.
    folder-marker: perf-changelog/README.md

    # A change that no new entry names, and that nothing therefore sweeps.
    unnamed:
      # Points are added or launch differently, and the config's own entry, script or recipe changed.
      submitted: fail
      # Only a shared file changed them.
      reached: warn
      # A file that they read changed, and a part of the launch cannot be read.
      uncertain: warn
      # A config, or one of its scenarios, is deleted.
      removed: fail
      # A curve only loses points, so nothing runs that was never measured.
      trimmed: warn

    # A recipe's name is here because what the recipe holds is compared, wherever it lies.
    needs-no-entry:
      config:
        - srt-recipe
        - srt-recipe-dir
        - eval-srt-recipe
        - kv-p2p-transfer
        - require-power
        - power
        - cpu-power
        - "*.hardware"
      recipe:
        - schema
        - slurm.account
        - slurm.partition
        - slurm.time_limit
        - health_check.*
        - identity.*
        - output.*
        - reporting.*
        - telemetry.*
        - enable_config_dump
        - roles.*.critical
        - engine.gpu_type
        - engine.sequential_node_start
        - dynamo.sidecar_startup_timeout
        - benchmark.stream_output

  video:
    concurrency: 1
    # Where a server has one of these, it must be the row's `gpus`.
    gpu-settings: [num-gpus]
    # Written as the `limits` of a check are.
    required-settings:
      VIDEO_RUNTIME_REVISION:
        required: true
        matches: "[0-9a-f]{40}"
        effect: names no commit of the engine
        fix: Set it to the 40-character commit that the image was built from.
      disable-conditioning-cache:
        engines: [sglang]
        required: true
        allowed: ["true"]
        effect: reuses conditioning between requests
        fix: Pass `--disable-conditioning-cache`.
      OMNI_DIFFUSION_PROMPT_EMBED_CACHE:
        engines: [vllm]
        required: true
        allowed: ["0", "false"]
        effect: may reuse prompt embeddings between requests
        fix: Set `OMNI_DIFFUSION_PROMPT_EMBED_CACHE` to `0`.
      cache-config.minimax_h3_adaln_cache:
        engines: [vllm]
        models: [h3]
        required: true
        allowed: ["false"]
        effect: reuses AdaLN outputs between requests
        fix: Set `minimax_h3_adaln_cache` to false in `--cache-config`.
    # Upstream's standard for video is a draft, so a warning here waits for a maintainer. It names
    # techniques only; these spellings may be incomplete.
    limits:
      quantization: &quantizes {effect: quantizes the model, severity: warn}
      "*quantization-config*": *quantizes
      "*kv-cache-dtype": {<<: *quantizes, allowed: [auto, bf16, bfloat16]}
      cache-backend: &caches {effect: reuses work between denoising steps, severity: warn}
      cache-dit-config*: *caches
      enable-teacache: *caches
      SGLANG_CACHE_DIT_ENABLED: *caches
      DIFFUSION_CACHE_*: *caches
      "*attention-backend": &sparse
        effect: makes attention sparse, or quantizes it
        banned: ["*sparse*", "*sliding_tile*", "*vmoba*", "*sage*"]
        severity: warn
      "*_ATTENTION_BACKEND": *sparse
      lora-path*: &adapts {effect: loads a LoRA, severity: warn}
      lora-modules: *adapts

  # By the host in an image's name. No other host is ever contacted.
  registries:
    docker.io: {url: "https://registry-1.docker.io", token-hosts: [auth.docker.io]}
    ghcr.io: {url: "https://ghcr.io"}
    nvcr.io: {url: "https://nvcr.io"}
    quay.io: {url: "https://quay.io"}
