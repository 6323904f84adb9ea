"""Recipe projects that the tests vary, and short ways to ask about them."""

import yaml

from reviewbot.evidence.outside import Outside
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, facts_of, judge, submitting

MULTI_NODE = "benchmarks/multi_node/srt-slurm-recipes/demo/sglang/b200-fp8/agentic.yaml"
CURVES = "infx/golden_al_distribution"
CURVE = f"{CURVES}/demo_mtp.yaml"

FIXED_CLIENT = "benchmark: {type: custom, command: bash srt_fixed_sequence.sh}\n"
DRAFTING = {"speculative-algorithm": "EAGLE", "speculative-num-steps": 3}


def curve(at_three=2.8):
    return f"demo:\n  thinking_on:\n    2: 2.3\n    3: {at_three}\n  thinking_off:\n    3: 2.6\n"


def project(recipe, *, row=None, fixed=False, files=None, **entry):
    """One config with one row. The recipe is YAML text or data; None drops a field."""
    row = {"tp": 8, "conc-list": [4], "srt-recipe": "agentic.yaml", **(row or {})}
    block = {"search-space": [_present(row)]}
    scenarios = {"fixed-seq-len": [{"isl": 8192, "osl": 1024, **block}]} if fixed else None
    config = yaml.safe_load(PROJECT[MASTER])[CONFIG] | {
        "scenarios": scenarios or {"agentic-coding": [block]},
        **{key.replace("_", "-"): value for key, value in entry.items()},
    }
    return {
        **PROJECT,
        MASTER: dumped({CONFIG: _present(config)}),
        RECIPE: None,
        MULTI_NODE if entry.get("multinode") else RECIPE: dumped(recipe),
        "configs/srt-recipes/fixed-sequence-single.yaml": FIXED_CLIENT,
        "configs/srt-recipes/fixed-sequence-multi.yaml": FIXED_CLIENT,
        CURVE: curve(),
        **(files or {}),
    }


def aggregated(args=None, *, engine="sglang", role=None, **top):
    size = "tensor_parallel_size" if engine == "trtllm" else "tensor-parallel-size"
    agg = {"nodes": 1, "args": {size: 8, **(args or {})}, **(role or {})}
    return {
        "schema": 2,
        "engine": engine,
        "frontend": {"type": engine},
        "roles": {"agg": agg},
        **top,
    }


def disaggregated(args=None, *, decode=None, **top):
    """One prefill worker of four GPUs and two decode workers of eight, which get `args`."""
    roles = {
        "prefill": {"workers": 1, "gpus": 4, "args": {"tensor-parallel-size": 4}},
        "decode": {"workers": 2, "gpus": 8, "args": {"tensor-parallel-size": 8, **(args or {})}},
    }
    roles["decode"] |= decode or {}
    return {"schema": 2, "engine": "sglang", "roles": roles, **top}


def multi_node(recipe, *, row=None, decode=None, **options):
    blocks = {
        "tp": None,
        "prefill": {"num-worker": 1, "tp": 4},
        "decode": {"num-worker": 2, "tp": 8, **(decode or {})},
    }
    return project(recipe, row=blocks | (row or {}), multinode=True, **options)


def schema_one(engine, args, *settings, env=None, config_file=None, files=None, **top):
    """An aggregated multi-node row that names its recipe among its `additional-settings`."""
    recipe = {
        "resources": {"agg_nodes": 2, "agg_workers": 1, "gpus_per_node": 4},
        "backend": {
            "type": engine,
            "aggregated_environment": env or {"PYTHONUNBUFFERED": "1"},
            f"{engine}_config": {"aggregated": {"tensor-parallel-size": 8, **args}},
        },
        "benchmark": {"type": "custom", "command": "bash agentic_srt.sh"},
        **top,
    }
    named = f"CONFIG_FILE={config_file or 'recipes/demo/sglang/b200-fp8/agentic.yaml'}"
    row = {
        "srt-recipe": None,
        "spec-decoding": "mtp",
        "prefill": {"num-worker": 1, "tp": 8, "additional-settings": [named, *settings]},
    }
    options = {"srt_recipe_dir": None, "framework": f"dynamo-{engine}", "files": files}
    return multi_node(recipe, row=row, decode={"num-worker": 0}, **options)


def dumped(data):
    return data if isinstance(data, str) else yaml.safe_dump(data, sort_keys=False)


def resolutions(files, eval_only=False, outside=None):
    head = facts_of(files, files, outside=outside or Outside(offline=True)).head
    return [head.resolve(point, eval_only) for point in head.points]


def resolved(files, **options):
    (resolution,) = resolutions(files, **options)
    return resolution


def refusal(files):
    """Why the only point cannot launch."""
    resolution = resolved(files)
    (gap,) = resolution.gaps
    assert gap.broken
    assert not resolution.launches
    return gap


def submitted(check, files, **options):
    """The check's result for a pull request that only names the config in the changelog."""
    return judge(check, files, submitting(files), **options)


def line_at(files, where):
    return files[where.path].splitlines()[where.line - 1].strip()


def _present(mapping):
    return {key: value for key, value in mapping.items() if value is not None}
