"""Two small upstream cookbooks, with every kind of page that the real ones have."""

import json
from pathlib import Path

import yaml

from reviewbot.evidence.git import git
from reviewbot.evidence.outside import LocalSource, Outside
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, commit, judge, submitting

VLLM = "vllm-project/recipes"
SGLANG = "sgl-project/sglang"
HOME = "vllm-project/vllm"
OMNI = "vllm-project/vllm-omni"

# Both document `example/Demo-FP8` on B200 as the shared test project runs it.
VLLM_LINK = "https://recipes.vllm.ai/example/Demo-FP8"
SGLANG_LINK = "https://docs.sglang.io/cookbook/autoregressive/Example/Demo"

VLLM_RECIPE = "models/example/Demo-FP8.yaml"
SGLANG_PAGE = "docs/cookbook/autoregressive/Example/Demo.mdx"
SGLANG_GENERATOR = "docs/src/snippets/autoregressive/demo-deployment.jsx"

VLLM_FILES = {
    "taxonomy.yaml": """\
hardware_profiles:
  h200: {brand: NVIDIA, generation: hopper, gpu_count: 8, vram_gb: 1128}
  b200: {brand: NVIDIA, generation: blackwell, gpu_count: 8, vram_gb: 1440}
  b300: {brand: NVIDIA, generation: blackwell, gpu_count: 8, vram_gb: 2144}
  gb200: {brand: NVIDIA, generation: blackwell, gpu_count: 4, vram_gb: 768}
  gb300: {brand: NVIDIA, generation: blackwell, gpu_count: 4, vram_gb: 1152}
  mi300x: {brand: AMD, generation: amd, gpu_count: 8, vram_gb: 1536}
  mi355x: {brand: AMD, generation: amd, gpu_count: 8, vram_gb: 2304, compute_arch: gfx950}
kv_offload:
  host:
    args: [--kv-transfer-config, '{"kv_connector": "HostConnector"}']
""",
    "strategies/single_node_tp.yaml": "deploy_type: single_node\n",
    "strategies/single_node_dep.yaml": """\
parallel_flag: --data-parallel-size
vllm_args: [--enable-expert-parallel]
""",
    "strategies/pd_cluster.yaml": """\
deploy_type: pd_cluster
prefill: &transfer
  vllm_args: [--kv-transfer-config, '{"kv_connector": "NixlConnector"}']
decode: *transfer
router: {policy: round_robin}
""",
    VLLM_RECIPE: """\
meta:
  hardware: {mi300x: unsupported}
model:
  model_id: example/Demo-FP8
  base_args: [--trust-remote-code]
variants:
  default: {precision: fp8, vram_minimum_gb: 700}
  nvfp4: {precision: nvfp4, vram_minimum_gb: 400, model_id: vendor/Demo-NVFP4, tp: 4}
features:
  spec_decoding:
    default_mode: mtp
    modes:
      mtp:
        args: [--speculative-config, '{"method": "mtp", "num_speculative_tokens": 3}']
      eagle3:
        args:
          - --speculative-config
          - '{"method": "eagle3", "model": "example/Demo-Eagle3", "num_speculative_tokens": 3}'
  fp8_cache:
    args: []
    hardware_overrides:
      blackwell:
        args: [--kv-cache-dtype, fp8]
compatible_strategies: [single_node_tp, single_node_dep, pd_cluster]
hardware_overrides:
  amd:
    extra_env: {VLLM_ROCM_USE_AITER: "1"}
strategy_overrides:
  single_node_dep:
    extra_args: [--moe-backend, deep_gemm]
  pd_cluster:
    decode:
      vllm_args: [--attention-backend, FLASHMLA]
guide: |
  ## Long prompts on H200

  ```bash
  vllm serve example/Demo-FP8 -tp 8 \\
    --attention-backend FLASHINFER
  ```
""",
    "models/example/Other.yaml": """\
model: {model_id: example/Other}
compatible_strategies: [single_node_tp]
""",
    "Example/Demo.md": """\
# Demo

```bash
vllm serve example/Demo-FP8 --tensor-parallel-size 8 --moe-backend cutlass
```
""",
}

SGLANG_FILES = {
    "docs/docs.json": """\
{"redirects": [{"source": "/cookbook/old/Demo",
                "destination": "/cookbook/autoregressive/Example/Demo"}]}
""",
    SGLANG_PAGE: """\
import { DemoDeployment } from '/src/snippets/autoregressive/demo-deployment.jsx';

# Demo

<DemoDeployment />

## Tips

- On H200, `--kv-cache-dtype fp8_e4m3` halves the cache.
- On MI355X, do not pass `--enable-aiter-allreduce-fusion`.
""",
    SGLANG_GENERATOR: """\
export const DemoDeployment = () => {
  const options = { hardware: ['h200', 'b200', 'mi355x'], mtp: ['off', 'on'] };
  const [values, setValues] = useState({ hardware: 'h200', mtp: 'off' });
  const flags = ['--model-path example/Demo-FP8', '--tp 8'];
  if (values.mtp === 'on') flags.push('--speculative-algorithm NEXTN --speculative-num-steps 3');
  if (values.hardware === 'mi355x') flags.push('--attention-backend triton');
  return (
    <div style={{ margin: 0 }}>
      {Object.entries(options).map(([name, items]) => items.map((id) => (
        <input type="radio" onChange={() => setValues({ ...values, [name]: id })} />
      )))}
      <pre>{['sglang serve', ...flags].join(' \\\\\\n  ')}</pre>
    </div>
  );
};
""",
}

PUBLISHED = "2026-10-01T12:00:00Z"


def publish(folder, vllm=VLLM_FILES, sglang=SGLANG_FILES, homes=None):
    """Commit each under `folder/<owner>/<name>`, and return them as `--source` would.

    With `homes`, which gives files by repository, vLLM's recipes have moved.
    """
    sources, repositories = {}, {VLLM: vllm, SGLANG: sglang}
    if homes is not None:
        repositories |= {VLLM: vllm | {"sources.yaml": "{}"}, HOME: {}, OMNI: {}} | homes
    for name, files in repositories.items():
        clone = Path(folder) / name
        commit(clone, files, "Add the demo model", PUBLISHED)
        # As GitHub does, for when the clone is fetched from.
        for key in ("allowFilter", "allowAnySHA1InWant"):
            git("-C", str(clone), "config", f"uploadpack.{key}", "true")
        sources[name] = LocalSource(str(clone))
    return sources


def offline_with(sources):
    return Outside(offline=True, sources=sources)


def source_options(sources):
    return [word for name, one in sources.items() for word in ("--source", f"{name}={one.folder}")]


def project(
    engine="sglang", gpu="b200", model="example/Demo-FP8", env=None, frontend=None, **roles
):
    """The shared test project with other arguments: `agg={...}`, or `prefill=` and `decode=`."""
    split = "prefill" in roles
    row = {"kv-offloading": "none", "conc-list": [4], "srt-recipe": "agentic.yaml"}
    worker = {"num-worker": 1, "tp": 8, "ep": 1, "dp-attn": False}
    entry = yaml.safe_load(PROJECT[MASTER])[CONFIG] | {
        "model": model,
        "runner": f"cluster:{gpu}-lab",
        "framework": f"dynamo-{engine}" if split else engine,
        "multinode": split,
    }
    if split:
        entry["disagg"] = True
    row |= {"prefill": worker, "decode": dict(worker)} if split else _row_for(roles.get("agg", {}))
    entry["scenarios"]["agentic-coding"][0]["search-space"] = [row]
    recipe = {
        "schema": 2,
        "name": "demo",
        "engine": engine,
        "frontend": {"type": "dynamo" if split else engine} | (frontend or {}),
        "roles": {
            role: {"nodes": 1, "workers": 1, "gpus": 8, "env": dict(env or {})}
            | {"args": {"tensor-parallel-size": 8, **args}}
            for role, args in (roles or {"agg": {}}).items()
        },
    }
    path = RECIPE.replace("single_node", "multi_node") if split else RECIPE
    return {name: text for name, text in PROJECT.items() if name != RECIPE} | {
        MASTER: yaml.safe_dump({CONFIG: entry}),
        "configs/runners.yaml": PROJECT["configs/runners.yaml"].replace("b200", gpu),
        path: yaml.safe_dump({"base": recipe, "override_all": {}}),
    }


def on(engine, gpu="b200", **args):
    return project(engine, gpu, agg={key.replace("_", "-"): value for key, value in args.items()})


def drafting(**config):
    return {"speculative-config": json.dumps({"num_speculative_tokens": 3} | config)}


def _row_for(args):
    """A recipe only runs for a row that agrees with it."""
    drafts = any(name.startswith("speculative") for name in args)
    return {
        "tp": 8,
        "ep": 8 if "enable-expert-parallel" in args else 1,
        "dp-attn": any(name.endswith(("dp-size", "data-parallel-size")) for name in args),
        "dcp-size": args.get("decode-context-parallel-size", 1),
        "spec-decoding": "mtp" if drafts else "none",
    }


def details(text):
    """A sign-off with these details."""
    return f"As a PR reviewer and CODEOWNER:\n- [x] Recipe\n\nAdditional details:\n{text}\n"


def submitted(files, sources, links=None, **options):
    """The result of `recipe-match` when the config of `files` is submitted again."""
    options |= {"outside": offline_with(sources), "signoff": links and details(links)}
    return judge("recipe-match", files, submitting(files), **options)


def outcome(result):
    """Its status, or `hold`, with the codes of the findings that have that status."""
    worst = [one for one in result.findings if one.status == result.status]
    holds = [one for one in worst if one.needs_maintainer]
    codes = sorted({one.code for one in holds or worst} - {"verified"})
    return " ".join(["hold" if holds else result.status, *codes])


def said(result, status):
    """Everything that the findings of one status say."""
    return " ".join(
        " ".join([one.message, one.fix, *(" | ".join(row) for row in one.table)])
        for one in result.findings
        if one.status == status
    )
