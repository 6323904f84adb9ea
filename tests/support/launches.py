"""A one-point project around given engine arguments, and a verdict on it."""

import shlex

import yaml

from reviewbot.launch.model import Launch
from reviewbot.location import Location
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, judge, submitting

_COMMANDS = {
    "vllm": "vllm serve example/Demo",
    "sglang": "python3 -m sglang.launch_server --model-path example/Demo",
    "trtllm": "trtllm-serve example/Demo",
    "atom": "python3 -m atom.entrypoints.openai_server --model example/Demo",
}


def launch(engine, arguments="", env=None, files=None):
    """A launch from shell words, or from a list of words."""
    words = shlex.split(arguments) if isinstance(arguments, str) else arguments
    argv = (*_COMMANDS.get(engine, engine).split(), *words)
    return Launch("agg", engine, "image", argv, env or {}, Location("run.sh", 1), files=files or {})


def project(engine, args=None, env=None, *, words="", entry=None, recipe=None, files=None):
    """A fixed-length recipe config. `words` follow the `args` as they are written."""
    row = {"tp": 1, "conc-list": [4], "srt-recipe": "agentic.yaml"}
    text = f"{args} {words}"
    if "spec" in text or "method" in text:
        row["spec-decoding"] = "mtp"
    master = yaml.safe_load(PROJECT[MASTER])
    master[CONFIG] |= {
        "framework": {"trtllm": "trt"}.get(engine, engine),
        "scenarios": {"fixed-seq-len": [{"isl": 8192, "osl": 1024, "search-space": [row]}]},
        **(entry or {}),
    }
    role = {"nodes": 1, "workers": 1, "gpus": 1, "args": args or {}, "env": env or {}}
    role["extra_args"] = shlex.split(words)
    written = {"schema": 2, "engine": engine, "frontend": {"type": engine}, "roles": {"agg": role}}
    client = {"type": "custom", "command": "bash /infmax-workspace/benchmarks/fixed.sh"}
    return {
        **PROJECT,
        MASTER: yaml.safe_dump(master),
        RECIPE: yaml.safe_dump(written | (recipe or {})),
        "configs/srt-recipes/fixed-sequence-single.yaml": yaml.safe_dump({"benchmark": client}),
        "configs/srt-recipes/fixed-sequence-multi.yaml": yaml.safe_dump({"benchmark": client}),
        **(files or {}),
    }


def multinode_project(engine, roles, *, entry=None, recipe=None, files=None):
    """A disaggregated fixed-length config, from the `args` and `env` of its two roles."""
    block = {"num-worker": 1, "tp": 1}
    row = {"prefill": block, "decode": dict(block), "conc-list": [4], "srt-recipe": "agentic.yaml"}
    scenarios = {"fixed-seq-len": [{"isl": 8192, "osl": 1024, "search-space": [row]}]}
    size = {"nodes": 1, "workers": 1, "gpus": 1}
    written = {
        "frontend": {"type": "dynamo"},
        "roles": {role: size | roles.get(role, {}) for role in ("prefill", "decode")},
    }
    entry = {"multinode": True, "disagg": True, "scenarios": scenarios, **(entry or {})}
    made = project(engine, entry=entry, recipe=written | (recipe or {}), files=files)
    made[RECIPE.replace("single_node", "multi_node")] = made.pop(RECIPE)
    return made


def submitted(check_id, files, **options):
    """The result of one check on a pull request that only submits the config."""
    return judge(check_id, files, submitting(files), **options)


def said(result):
    return "\n".join(f"{finding.message} {finding.fix}" for finding in result.findings)


def model_list(added="2026-03-01", active="Single-turn 8k1k"):
    header = "| Model | Prefix | Date added | Active scenarios | Deprecated scenarios |"
    row = f"| Demo | `demo` | {added} | {active} | |"
    return {"MODELS.md": f"## Model support matrix\n\n{header}\n|---|---|---|---|---|\n{row}\n"}
