"""A recipe config whose setup script and environment a test chooses."""

from tests.support.repo import PROJECT, RECIPE, edited, judge, submitting

FOLDER = "benchmarks/multi_node/srt-slurm-recipes/configs"
SETUP = f"{FOLDER}/prepare.sh"
ENGINE = "/sgl-workspace/sglang/python/sglang"
EDIT = f"sed -i s/a/b/ {ENGINE}/scheduler.py"

WAIVER = """\
## What is patched
`prepare.sh` edits the scheduler.
## Why the image cannot run this
It stalls on long prompts.
## Upstream
https://github.com/example/engine/pull/7
## Removal plan
Delete it once the image has the fix.
"""


def project(script=None, env=None, recipe="", files=None):
    """`recipe` is YAML for the top of the recipe's base."""
    recipe += "" if script is None else "\nsetup_script: prepare.sh"
    keys = "".join(f"  {line}\n" for line in recipe.splitlines() if line)
    variables = "".join(f"        {name}: '{value}'\n" for name, value in (env or {}).items())
    made = edited(PROJECT, RECIPE, "  engine: sglang\n", f"  engine: sglang\n{keys}")
    made = edited(made, RECIPE, "      env:\n", f"      env:\n{variables}")
    return {**made, SETUP: script and f"#!/bin/bash\n{script}\n", **(files or {})}


def result_of(*arguments, **keywords):
    return judge("engine-patches", PROJECT, submitting(project(*arguments, **keywords)))


def outcome(result):
    """A check's status, with `hold` for a warning that waits for a maintainer."""
    is_held = any(finding.needs_maintainer for finding in result.findings)
    return "hold" if is_held and result.status == "warn" else result.status
