# How srt-slurm recipes become launches.
recipes:
  single-node-folder: benchmarks/single_node/srt-slurm-recipes
  multi-node-folder: benchmarks/multi_node/srt-slurm-recipes
  # Setup scripts of single-node recipes live here too.
  setup-folder: benchmarks/multi_node/srt-slurm-recipes/configs
  shared-blocks:
    agentic: configs/srt-recipes/agentic.yaml
    fixed-single: configs/srt-recipes/fixed-sequence-single.yaml
    fixed-multi: configs/srt-recipes/fixed-sequence-multi.yaml
    other:
      video-generation: configs/srt-recipes/video.yaml

  # Frameworks whose CONFIG_FILE is not an srt-slurm recipe.
  other-launchers: [llmd-vllm]

  # The only outside repository that recipes and setup scripts are read from. Forks are not.
  repository: NVIDIA/srt-slurm
  submodule: utils/srt-slurm
  # A ref that is neither a commit nor such a tag is taken for a moving branch.
  release-tag: 'v?\d+(\.\d+)+([.-]?(a|b|rc|post)\.?\d+)?'

  # Where containers see the project root.
  workspace-mount: /infmax-workspace
  agentic-client: srt_agentic.sh
  # Names in `benchmark.env` that the workflow binds, so that a fragment may not.
  workflow-variables:
    [IMAGE, MODEL, MODEL_PREFIX, FRAMEWORK, PRECISION, DISAGG, ROUTER_METADATA, KV_P2P_TRANSFER,
     CONC_LIST, ISL, OSL, MAX_MODEL_LEN, KV_OFFLOAD_BACKEND, KV_OFFLOAD_BACKEND_METADATA, POWER, TP,
     EP_SIZE, PP_SIZE, DCP_SIZE, PCP_SIZE, DP_ATTENTION, GPU_COUNT, "PREFILL_*_SIZE",
     "DECODE_*P_SIZE", "*_NUM_WORKERS", PREFILL_TP, DECODE_TP, PREFILL_EP, DECODE_EP, "*_DP_ATTN",
     DECODE_CPU_DRAM_GB, DURATION, RANDOM_RANGE_RATIO, IS_AGENTIC, IS_MULTINODE, SCENARIO_TYPE,
     RUN_EVAL, EVAL_ONLY, REQUIRE_POWER, USE_CHAT_TEMPLATE, SPEC_ALGORITHM, SPEC_DRAFT_MODEL,
     RESULT_DIR, AGENTIC_OUTPUT_DIR, HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE,
     AIPERF_DATASET_MMAP_CACHE_DIR, ENABLE_AGENTX_POWER]
  # A single-node variant sets these to say which points it is for.
  multi-node-variables: [CONC, KV_OFFLOADING, TOTAL_CPU_DRAM_GB, SPEC_DECODING]
  # A fragment may set these in no environment. Upstream adds scripts often, so one that is not
  # listed is read both with the variable and without it.
  bound-versions:
    ROUTER_VERSION:
      field: router
      scripts: [vllm-router.sh, "*-tilert-*.sh", tokenspeed-nightly*.sh]
    KV_OFFLOAD_BACKEND_VERSION:
      field: kv-offload-backend
      scripts: [vllm-mooncake.sh, lmcache-mp-rocm.sh]
  # Set in every container to values that cannot be known: by name, and by the start of a name.
  launcher-variables: [SPEC_ALGORITHM, SPEC_DRAFT_MODEL, AGENTIC_OUTPUT_DIR, HUGGINGFACE_HUB_CACHE]
  ambient-variables:
    [SLURM_, SLURMD_, SRT_, SRTCTL_, PMI_, PMIX_, CUDA_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES,
     HIP_VISIBLE_DEVICES, GPU_DEVICE_ORDINAL]
  # A row's `additional-settings` that the launcher acts on, and no server does.
  launcher-settings: ["*CONFIG_FILE", IMAGE, "*_IMAGE", SRTCTL_SETUP_SCRIPT, SYNTHETIC_ACCEPTANCE*]
  # The workflows export these to every job.
  runtime-settings: benchmarks/runtime_settings.sh
  multi-node-runtime-settings: benchmarks/multi_node/runtime_settings.sh
  # The service that runs a video point's engine.
  video-service: video-server
  # Anything but the cluster's own cache in these places may be other weights, and is held.
  weights:
    mount: /model
    hub-folders: [/hf_hub_cache, /mnt/hf_hub_cache]
    hub-variables: [HF_HOME, HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE]
    hub-volumes: ["*hub-cache"]

  commands:
    vllm:
      native: [vllm, serve]
      dynamo: [python3, -m, dynamo.vllm, --model]
    sglang:
      native: [python3, -m, sglang.launch_server, --model-path]
      dynamo: [python3, -m, dynamo.sglang, --model-path]
    trtllm:
      native: [trtllm-serve]
      dynamo: [python3, -m, dynamo.trtllm, --model-path]
    atom:
      native: [python3, -m, atom.entrypoints.openai_server, --model]
    tilert:
      native: [tilert, --model]
      # Its `model` names an architecture.
      weights: [model-weights-dir, model-path]
    tokenspeed:
      native: [tokenspeed, serve, --model]

  # srt-slurm's short names for vLLM's `--kv-transfer-config`.
  connectors:
    nixl: '{"kv_connector": "NixlConnector", "kv_role": "kv_both"}'
    lmcache: '{"kv_connector": "LMCacheConnectorV1", "kv_role": "kv_both"}'
    lmcache-mp: '{"kv_connector": "LMCacheMPConnector", "kv_role": "kv_both"}'
    kvbm: >-
      {"kv_connector": "DynamoConnector",
      "kv_connector_module_path": "kvbm.vllm_integration.connector", "kv_role": "kv_both"}

  # What srt-slurm installs when a recipe names no Dynamo version, and where it clones a commit from.
  dynamo-default-version: "0.8.0"
  dynamo-repository: https://github.com/ai-dynamo/dynamo.git

  # An unknown key with such a name may run code, so `engine-patches` cannot judge its point.
  code-keys: ["*preamble*", "*command*", "*entrypoint*", "*_script", "*_scripts", "*patch", "*patches",
              host_setup]
