# How launchers and benchmark scripts are run.
scripts:
  # Each field of a point becomes a variable of its upper-case name, as in PREFILL_TP.
  workflow:
    # Set for every job, unless the point has a field of that name.
    constants:
      AIPERF_EXPERIMENTAL_FAST: "0"
      AIPERF_FAILED_REQUEST_THRESHOLD: "0.10"
      CI: "true"
      DECODE_HARDWARE: ""
      DISAGG: "false"
      DURATION: "3600"
      EVAL_CONC: ""
      EVAL_LIMIT: ""
      GITHUB_ACTIONS: "true"
      GITHUB_STEP_SUMMARY: ""
      HF_HUB_CACHE: /mnt/hf_hub_cache/
      IS_AGENTIC: "0"
      KV_OFFLOADING: ""
      KV_OFFLOAD_BACKEND: ""
      KV_OFFLOAD_BACKEND_METADATA: ""
      KV_P2P_TRANSFER: ""
      POWER_PRODUCER_SHA: ""
      PREFILL_HARDWARE: ""
      PYTHONDONTWRITEBYTECODE: "1"
      PYTHONPYCACHEPREFIX: /tmp/inferencex-pycache
      RANDOM_RANGE_RATIO: "0.8"
      RECIPE_FINGERPRINT: ""
      REQUIRE_POWER: "0"
      RESULT_DIR: /workspace/results
      ROUTER_METADATA: ""
      SCENARIO_SUBDIR: fixed_seq_len/
      SCENARIO_TYPE: fixed-seq-len
      SWEBENCH_GEN_MODE: ""
      SWEBENCH_USE_MODAL: "true"
      TOTAL_CPU_DRAM_GB: "0"
    # Laid over the constants for an agentic job.
    agentic:
      IS_AGENTIC: "1"
      ISL: "0"
      MAX_MODEL_LEN: "0"
      OSL: "0"
      SCENARIO_SUBDIR: agentic/
      SCENARIO_TYPE: agentic-coding
    # A field that is a mapping gives NAME_METADATA, as JSON, and NAME, which is its `name`.
    renamed:
      DECODE_NUM_WORKER: DECODE_NUM_WORKERS
      DECODE_PP: DECODE_PP_SIZE
      DP_ATTN: DP_ATTENTION
      EP: EP_SIZE
      PP: PP_SIZE
      PREFILL_NUM_WORKER: PREFILL_NUM_WORKERS
      PREFILL_PP: PREFILL_PP_SIZE
      RUNNER: RUNNER_TYPE

  # Set to values that cannot be known. Any other variable is taken to be unset.
  host-variables:
    [GITHUB_ENV, GITHUB_REPOSITORY, GITHUB_RUN_ATTEMPT, GITHUB_RUN_ID, GITHUB_SHA, HF_TOKEN,
     MODAL_TOKEN_ID, MODAL_TOKEN_SECRET, RESULT_FILENAME, USER]
  image-variables: [CUDA_HOME, CUDA_VERSION, NVIDIA_VISIBLE_DEVICES, PYTORCH_ROCM_ARCH, ROCM_PATH]

  # The first script that a launcher starts from this folder is the point's own.
  benchmarks: benchmarks
  # Tried in order where the repository has no launchers at all.
  conventional-scripts:
    - benchmarks/single_node/{subdir}{prefix}_{precision}_{sku}_{framework}{mtp}.sh
    - benchmarks/single_node/{subdir}{prefix}_{precision}_{sku}{mtp}.sh

  # The server is ready when one of these functions, as a library defines it, has returned.
  libraries: [benchmarks/benchmark_lib.sh]
  readiness: [wait_for_server_ready, wait_for_ready]

  # A command is named by its program, Python module or Python file, and perhaps its first argument.
  servers:
    atom.entrypoints.openai_server: atom
    dynamo.sglang: sglang
    dynamo.trtllm: trtllm
    dynamo.vllm: vllm
    evaluator.srt_selected serve: sglang  # the video harness's
    sglang serve: sglang
    sglang.launch_server: sglang
    tensorrt_llm.commands.serve: trtllm
    tilert.pd_vllm.decode_server: tilert
    tokenspeed serve: tokenspeed
    trtllm-serve: trtllm
    vllm serve: vllm
    vllm-omni serve: vllm
    vllm.entrypoints.cli.main serve: vllm
    vllm.entrypoints.openai.api_server: vllm
  # In a disaggregated job, the first of these patterns that the command holds gives its role.
  roles:
    "disaggregation-mode[ =]prefill": prefill
    "disaggregation-mode[ =]decode": decode
    kv_producer: prefill
    kv_consumer: decode
    decode_server: decode
  clients:
    [aiperf profile, benchmark_serving.py, infx.bench_serving.benchmark_serving, lm_eval,
     sglang.bench_serving, trace_replay_tester.py, vllm bench]
  sidecars:
    [atomesh, envoy, epp, etcd, lmcache server, mooncake_client, mooncake_master, nats-server,
     pd-sidecar, sglang_router.launch_router, tilert.pd_vllm.pd_router, vllm-router]

  # Writes an acceptance length into a recipe. It is modelled, not read.
  injector: inject_synthetic_acceptance.py
