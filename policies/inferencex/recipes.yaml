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
  workflow-variables: [MODEL, TP, USE_CHAT_TEMPLATE]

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
    tokenspeed:
      native: [tokenspeed, serve, --model]

  # srt-slurm's short names for vLLM's `--kv-transfer-config`.
  connectors:
    nixl: '{"kv_connector": "NixlConnector", "kv_role": "kv_both"}'
    lmcache: '{"kv_connector": "LMCacheConnectorV1", "kv_role": "kv_both"}'
    kvbm: >-
      {"kv_connector": "DynamoConnector",
      "kv_connector_module_path": "kvbm.vllm_integration.connector", "kv_role": "kv_both"}

  # What srt-slurm installs when a recipe names no Dynamo version, and where it clones a commit from.
  dynamo-default-version: "0.8.0"
  dynamo-repository: https://github.com/ai-dynamo/dynamo.git

  # Unknown keys are tolerated, but one with such a name, at the top of a recipe or in a role or an
  # engine, may run code in the server's container. It leaves the container's state unverified.
  code-keys: ["*preamble*", "*command*", "*entrypoint*", "*_script", "*_scripts", "*patch", "*patches"]
