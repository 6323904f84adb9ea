"""A project that uses every kind of place: rows, clusters, services, scripts and video."""

from reviewbot.engine.run import run_checks
from tests.support.repo import CHANGELOG, CONFIG, MASTER, PROJECT, RECIPE, facts_of, submitting

RUNNERS = "configs/runners.yaml"
SETUP = "benchmarks/multi_node/srt-slurm-recipes/configs"
SPLIT = "split-fp8-b200-vllm"
SPLIT_RECIPE = "benchmarks/multi_node/srt-slurm-recipes/split/disagg.yaml"
VIDEO = "film-bf16-b200-vllm-omni"
VIDEO_RECIPE = "benchmarks/single_node/srt-slurm-recipes/film/video.yaml"
SCHEDULER = "/sgl-workspace/sglang/python/sglang/srt/scheduler.py"
PATCH = f"sed -i s/slow/fast/ {SCHEDULER}\n"

# Those that need neither GitHub nor a cookbook.
CHECKS = (
    "upstream-images", "architecture", "chat-template", "engine-patches", "golden-al",
    "append-only", "draft-precision", "consistency", "coverage",
)  # fmt: skip

WORLD = PROJECT | {
    MASTER: PROJECT[MASTER]
    + f"""\
{SPLIT}:
  image: vllm/vllm-openai:v1.0.0
  model: example/Split-FP8
  model-prefix: split
  runner: cluster:b200-far
  precision: fp8
  framework: vllm
  multinode: true
  disagg: true
  router: {{name: vllm-router, version: 0.3.1}}
  srt-recipe-dir: split
  scenarios:
    agentic-coding:
    - search-space:
      - conc-list: [16]
        srt-recipe: disagg.yaml
        kv-offloading: dram
        kv-offload-backend: {{name: mooncake, version: 0.4.2}}
        prefill: {{num-worker: 1, tp: 4, gpus-per-worker: 4, additional-settings: [WARM=1]}}
        decode: {{num-worker: 1, tp: 8, gpus-per-worker: 8}}
{VIDEO}:
  image: vllm/vllm-omni:v1@sha256:{"a" * 64}
  model: example/Film
  model-prefix: film
  runner: b200
  precision: bf16
  framework: vllm-omni
  srt-recipe-dir: film
  scenarios:
    video-generation:
    - spec: film.yaml
      set: first
      search-space:
      - {{gpus: 2, conc-list: [1], srt-recipe: video.yaml}}
""",
    RUNNERS: """\
labels:
  b200: [b200-lab_0]
  cluster:b200-lab: [b200-lab_0]
  cluster:b200-far: [b200-far_0]
clusters:
  b200-lab:
    gpus-per-node: 8
    env: {LAB: '1'}
    slurm:
      exclude: [node-1]
      srun-args: [--container-writable]
      srt-slurm:
        mounts: {/data/cache: /cache}
        extra:
          default_bash_preamble: export SCRATCH=/tmp/job
  b200-far:
    gpus-per-node: 8
    models:
      entries:
        Split-FP8: {root: weights, dir: Split-FP8}
    slurm:
      volumes:
        weights: {path: /data/weights}
      squash: {dir: /data/images}
      srt-slurm:
        fabric: {cards: [ib0, ib1]}
        env: {CARDS: '@fabric.cards'}
        host-setup: {script: runners/srt-slurm/hooks/far/setup.sh}
""",
    SPLIT_RECIPE: """\
schema: 2
engine: {type: vllm, connector: nixl}
setup_script: vllm-router.sh
resources: {gpu_type: b200}
srun_options: {mem: '0'}
frontend:
  type: vllm-router
  placement: {node: head}
dynamo: {install: false}
environment: {SHARED: '1'}
roles:
  prefill:
    engine: {set_visible_devices: true}
    args: {tensor-parallel-size: 4}
    extra_args: [--kv-transfer-config.kv_connector=MooncakeStoreConnector]
  decode:
    srun_options: {cpu-bind: none}
    args: {tensor-parallel-size: 8}
    env: {OWN: '1'}
services:
- name: store
  type: generic
  command: [mooncake_master, --port=1]
  placement: {node: head}
benchmark:
  env: {AIPERF_HTTP_TCP_USER_TIMEOUT: '900'}
""",
    f"{SETUP}/vllm-router.sh": 'set -u\npip install "vllm-router==$ROUTER_VERSION"\n',
    "configs/srt-recipes/video.yaml": """\
frontend: {type: none}
services:
- name: video-server
  type: generic
  command: [python3, -m, infx.bench, video, serve]
  env: {PYTHONPATH: '/video-package:/infmax-workspace'}
benchmark: {type: custom, command: python3 -m infx.bench video client --request-seconds 900}
""",
    VIDEO_RECIPE: f"""\
schema: 2
services:
- name: video-server
  preamble: export LAST=$(( {{gpus_per_node}} - 1 ))
  args: [--view, all, --, vllm, serve, '{{model_path}}', --num-gpus, '{{gpus_per_node}}']
  env: {{VIDEO_RUNTIME_REVISION: {"b" * 40}, OMNI_DIFFUSION_PROMPT_EMBED_CACHE: '0'}}
""",
    "benchmarks/runtime_settings.sh": "export READY_TIMEOUT=600\n",
    "benchmarks/srt_agentic.sh": "exec python3 -m infx.bench agentic\n",
    "infx/bench/agentic.py": "SECONDS = 3600\n",
    "runners/srt-slurm/hooks/far/setup.sh": "true\n",
    "utils/tools/report.py": "print()\n",
    "docs/guide.md": "A guide.\n",
}

__all__ = ["CHANGELOG", "CONFIG", "MASTER", "RECIPE"]


def with_script(text, files=WORLD, name="prepare.sh"):
    """The first config runs this setup script."""
    recipe = files[RECIPE].replace("  roles:", f"  setup_script: {name}\n  roles:")
    return files | {RECIPE: recipe, f"{SETUP}/{name}": text}


def verdict(base, head, config=None, checks=CHECKS, **options):
    """With a changelog entry for `config`, if one is given."""
    return run_checks(
        facts_of(base, submitting(head, config) if config else head, **options), checks
    )


def problems(found, check=None):
    results = (result for result in found.results if check in (None, result.id))
    return [one for result in results for one in result.findings if one.status.is_problem]


def codes(found):
    return [code for result in found.results for code in result.codes]


def holds(found):
    return [one for one in problems(found) if one.needs_maintainer]


def resolution(files, config):
    head = facts_of(files, files).head
    return head.resolve(head.points_of(config)[0])
