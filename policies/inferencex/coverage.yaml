# The closed world. Keys that reviewbot reads need no entry here. A key that can run code, swap an
# image or mount a file is never listed, so that it is held if its reader ever misses it.
coverage:
  keys:
    entry:
      kv-p2p-transfer: inert
      disagg: compared
      router.name: compared
      router.version: compared
    scenario:
      require-power: inert
      dram-utilization: compared
      spec: compared
      set: compared
    row:
      kv-p2p-transfer: inert
      power: inert
      cpu-power: inert
      require-power: inert
      "*.hardware": inert
      "*.dp-attn": compared
      "*.dwdp-size": compared
      router.name: compared
      router.version: compared
      kv-offload-backend.name: compared
      kv-offload-backend.version: compared
      gpus: compared
      num-nodes: compared
      duration: compared
      kv-offloading: compared
    runners:
      labels: compared
      clusters: compared
      hardware: compared
    cluster:
      gpus-per-node: compared
      available-cpu-dram-mib: compared
      arch: compared
      os: compared
      scheduler: compared
      models.entries.*.root: compared
      models.entries.*.dir: compared
      models.download-root: compared
      slurm.partition: inert
      slurm.partitions: inert
      slurm.account: inert
      slurm.exclude: inert
      slurm.exclusive: compared
      slurm.gres: compared
      slurm.cpus-per-task: compared
      slurm.cpus-per-gpu: compared
      slurm.volumes.*.path: compared
      slurm.volumes.*.visibility: compared
      slurm.squash.dir: compared
      slurm.squash.import: compared
      slurm.squash.key-style: compared
      slurm.squash.framework-dirs: compared
      slurm.squash.helper-dirs: compared
      slurm.squash.visibility: inert
      slurm.squash.lock-timeout-s: inert
      slurm.squash.lock-file: inert
      slurm.squash.import-step-args: inert
      slurm.squash.single-node-import: inert
      slurm.squash.multi-node-import: inert
      slurm.srt-slurm.network-interface: compared
      slurm.srt-slurm.single-node-models: compared
      slurm.srt-slurm.single-node-exclusive: compared
      slurm.srt-slurm.segment-directive: compared
      slurm.srt-slurm.container-aliases: compared
      slurm.srt-slurm.nginx-aliases: compared
      slurm.srt-slurm.host-setup.env: compared
      slurm.srt-slurm.host-setup.nodes: compared
      slurm.srt-slurm.host-setup.timeout-s: inert
      slurm.srt-slurm.extra.visible_devices_env: compared
      slurm.srt-slurm.extra.nginx_raise_ulimit: compared
      slurm.srt-slurm.extra.default_gpu_exporter: inert
      slurm.srt-slurm.job-tag: inert
      slurm.srt-slurm.*-time-limit: inert
      slurm.srt-slurm.dist-timeout-s: inert
      slurm.srt-slurm.preflight: inert
      slurm.srt-slurm.gpus-per-node-directive: inert
      slurm.srt-slurm.outputs: inert
      slurm.srt-slurm.shared-run-root: inert
      slurm.srt-slurm.uv-cache-root: inert
      slurm.srt-slurm.power-exporter-port: inert
      slurm.srt-slurm.cpu-power-exporter: inert
      slurm.srt-slurm.power-telemetry: inert
    recipe:
      schema: inert
      name: inert
      slurm.account: inert
      slurm.partition: inert
      slurm.time_limit: inert
      health_check: inert
      identity: inert
      output: inert
      reporting: inert
      telemetry: inert
      enable_config_dump: inert
      profiling: compared
      observability: compared
      infra: compared
      post_eval.passthrough_env: compared
      model.precision: compared
      model.stage_dir: compared
      resources.gpu_type: compared
      resources.gpus_per_*: compared
      resources.*_nodes: compared
      resources.*_workers: compared
      resources.het_jobs: compared
      roles.*.kv_events: compared
      roles.*.sidecar: compared
      roles.*.restart: compared
      roles.*.gpu_indices: compared
      roles.*.critical: inert
      # These also hold for a role's own `engine`, and for schema 1's `backend`.
      engine.connector: compared
      engine.mooncake_protocol: compared
      engine.served_model_name: compared
      engine.numa_*_bind: compared
      engine.set_visible_devices: compared
      engine.failover: compared
      engine.allow_prefill_decode_colocation*: compared
      engine.dp_launch_mode: compared
      engine.multi_node_launch: compared
      engine.kv_events_config: compared
      engine.mooncake_kv_store: compared
      engine.*_environment: compared
      engine.*_config.prefill: compared
      engine.*_config.decode: compared
      engine.*_config.aggregated: compared
      engine.gpu_type: inert
      engine.sequential_node_start: inert
      frontend.container_image: compared
      frontend.placement.node: compared
      frontend.dedicated_node: compared
      frontend.enable_multiple_frontends: compared
      frontend.num_additional_frontends: compared
      frontend.nginx_container: compared
      frontend.nginx_raise_ulimit: compared
      frontend.nginx_session_affinity*: compared
      frontend.nginx_keepalive_timeout: compared
      frontend.worker_selection: compared
      frontend.numa_bind: compared
      frontend.ctx_router: compared
      frontend.gen_router: compared
      frontend.server_config_extra: compared
      dynamo.request_plane: compared
      dynamo.event_plane: compared
      dynamo.sidecar_port: compared
      dynamo.sidecar_context_length: compared
      dynamo.sidecar_startup_timeout: inert
      benchmark.concurrencies: compared
      benchmark.placement.node: compared
      benchmark.client_placement: compared
      benchmark.colocate_with_frontend: compared
      benchmark.stream_output: inert
      services.*.placement.node: compared
      services.*.nodes: compared
      services.*.start: compared
      services.*.options: compared
      services.*.inherit_discovery_env: compared
      services.*.terminal: compared
      services.*.cpus_per_task: compared
      services.*.cpu_bind: compared
      services.*.name: inert
      services.*.readiness: inert
      services.*.critical: inert
      services.*.metrics: inert
      services.*.build_timeout_seconds: inert
    # Options of srun, sbatch and salloc that only allot resources.
    srun:
      cpu*: compared
      mem*: compared
      gpu*: compared
      gres*: compared
      ntasks*: compared
      "*-per-*": compared
      exclusive: compared
      overlap: compared
      hint: compared
      distribution: compared
      mpi: compared
      segment: compared
      network: compared
      propagate: compared
      constraint: compared
      container-writable: compared
      container-remap-root: compared
      no-container-*: compared
      kill-on-bad-exit: inert
      comment: inert
      exclude: inert
      nodelist: inert
      partition: inert
      account: inert
      qos: inert
      reservation: inert
      time: inert
      label: inert
      unbuffered: inert

  values:
    entry:
      router.name: &routers
        [atomesh, dynamo*, llm-d*, sglang*, smg, tilert-pd-router, trtllm*, vllm-router]
    row:
      router.name: *routers
      spec-decoding: [none, mtp, draft_model]
      kv-offloading: [none, dram]
      kv-offload-backend.name:
        [flexkv, hicache, kvbm, kvstore, lmcache*, mooncake*, native, umbp*, vllm-*]
    cluster:
      scheduler: [slurm]
    recipe:
      frontend.type:
        [none, atom, atomesh, dynamo, sglang, sglang-router, smg, tilert-router, tokenspeed,
         trtllm, trtllm_serve, vllm, vllm-router]
      benchmark.type: [custom, manual, sa-bench]
      services.*.type: [generic, etcd, nats, otel-collector, mooncake-*, lmcache-*]

  files:
    /.github/CODEOWNERS: inert
    /.github/*_TEMPLATE/*: inert
    /.github/dependabot.yml: inert
    # The workflows that launch and collect benchmarks are under `layout.harness`.
    /.github/workflows/*: inert
    /.agents/*: inert
    /.claude/*: inert
    /.mcp.json: inert
    /.vscode/*: inert
    "/*_tests/*": inert
    /docs/*: inert
    docs/*: inert
    # Other benchmarks and tools in the same repository.
    /collectivex/*: inert
    /operatorx/*: inert
    /power_model/*: inert
    /experimental/*: inert
    experimental/*: inert
    utils/runner_setup/*: inert
    # These run only when a row or a script names them.
    benchmarks/*.yaml: idle
    benchmarks/*.yml: idle
    benchmarks/*.sh: idle
    benchmarks/*.slurm: idle
    benchmarks/*.patch: idle
    benchmarks/*.diff: idle
    runners/*.sh: idle
    configs/srt-recipes/*.yaml: idle

  commands:
    - bash /infmax-workspace/benchmarks/srt_agentic.sh
    - bash /infmax-workspace/benchmarks/single_node/srt_fixed_sequence.sh
    - bash /infmax-workspace/benchmarks/multi_node/srt_fixed_sequence.sh
    - bash /infmax-workspace/benchmarks/multi_node/agentic_srt.sh
    - python3 -m infx.bench video client --request-seconds 900
    - python3 -m infx.bench video serve
  services: [etcd, nats-server, lmcache*, mooncake_*, nginx, otelcol*, redis-server]
  service-images: [nginx*, nats*, etcd*, quay.io?coreos/etcd*, otel/*]

  # A value is also harmless if it is the one that the harness sets.
  client-variables:
    AIPERF_*: []
    AGENTIC_*: []
    WEKA_*: []
    VIDEO_*: []
    EVAL_*: []
    AIPERF_HTTP_*: ["*"]
    AIPERF_*DYNAMO*: ["*"]
    AIPERF_*METRIC*: ["*"]
    AIPERF_*_DIR: ["*"]
    AIPERF_DATASET_MMAP_*: ["*"]
    AIPERF_*_TIMEOUT: ["*"]
    AIPERF_APPLY_CHAT_TEMPLATE: ["true"]
    AIPERF_UNSAFE_OVERRIDE: ["false"]
    AIPERF_LIVE_FAILED_REQUEST_THRESHOLD: ["0.1"]
    AIPERF_TRACE_IDLE_GAP_CAP_SECONDS: ["300"]
    AIPERF_WARMUP_REQUESTS_PER_LANE: ["10"]
    AGENTIC_WARMUP_GRACE_PERIOD: ["*"]
    VIDEO_SERVER_*: ["*"]
    PYTHONPATH: ["/video-package:/infmax-workspace", /infmax-workspace]
    THINKING_MODE: [thinking_on]
    MODEL_PATH: []
    # What is mounted there is judged under `recipes.weights`.
    HF_HUB_CACHE: &hubs [/hf_hub_cache, /hf_hub_cache/hub, /mnt/hf_home/hub]
    HUGGINGFACE_HUB_CACHE: *hubs
    BASH_ENV: []
