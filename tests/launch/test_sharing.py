"""Points share parsed files, script runs and their evals' launches. That must change nothing."""

import random
from dataclasses import replace

import pytest

from reviewbot.launch.recipes import setup
from reviewbot.launch.resolve import resolve_point
from tests.support.november import RUNNERS, SETUP, with_script
from tests.support.repo import MASTER, RECIPE, edited, facts_of

# They differ between points, between variants, between evals and benchmarks, or never.
NAMES = ("CONC", "TP", "MODE", "EVAL_ONLY", "RUN_EVAL", "SGLANG_SIMULATE_ACC_LEN", "LAB", "UNSET")
# Every way in which a script can learn a variable's value, or that it is set.
READS = (
    'pip install "a-${NAME:-none}"',
    'if [[ -v NAME ]]; then pip install "set-NAME"; fi',
    'if [ -z "${NAME+x}" ]; then pip install "unset-NAME"; fi',
    'case "${NAME:-}" in 4|true|a) pip install "b-${OTHER:-}";; esac',
    'name=NAME; pip install "c-${!name:-}"',
    "if (( ${NAME:-0} > 4 )); then pip install large; fi",
    "if (( NAME > 4 )); then pip install larger; fi",
    'pip install "d-$(printenv NAME)"',
    'pip install "e-$(env | grep ^NAME=)"',
    "bash -c 'pip install \"f-${NAME:-}\"'",
    'bash /configs/helper.sh "${NAME:-}"',
    "python3 -c \"import os; os.system('pip install g-' + os.environ.get('NAME', ''))\"",
    "python3 -c \"import os; os.system('pip install h-' + dict(os.environ).get('NAME', ''))\"",
    'NAME=fixed; pip install "i-$NAME"',
    'export OTHER="${NAME:-}"',
    'unset NAME; pip install "j-${OTHER:-}"',
)
DRAFTING = "        speculative-algorithm: EAGLE\n        speculative-num-steps: 3\n"
CURVES = "golden_al_distribution"
CURVE = {
    f"{CURVES}/demo.yaml": "demo-fp8: {thinking_on: {3: 2.5}}",
    f"{CURVES}/identities.yaml": "demo: {select: {model_prefixes: [demo], method: mtp}}",
}


def code(dice, most):
    lines = dice.choices(READS, k=dice.randint(1, most))
    pairs = (dice.sample(NAMES, 2) for _ in lines)
    return "\n".join(
        line.replace("NAME", name).replace("OTHER", other)
        for line, (name, other) in zip(lines, pairs, strict=True)
    )


def project(dice):
    files = with_script(code(dice, 3)) | {f"{SETUP}/helper.sh": 'pip install "k-$1-${CONC:-}"'}
    variants = "".join(
        f"override_c{conc}:\n  benchmark: {{env: {{CONC: {conc}}}}}\n"
        f"  roles: {{agg: {{env: {{MODE: {dice.choice('ab')}}}}}}}\n"
        for conc in (2, 4, 8)
    )
    files = edited(files, RECIPE, "override_all: {}\n", variants)
    files = edited(files, MASTER, "[4, 8]", "[2, 4, 8]")
    if dice.random() < 0.5:
        files = edited(files, RECIPE, "      args:\n", f"      args:\n{DRAFTING}")
        files = edited(files, MASTER, "{tp: 8,", "{tp: 8, spec-decoding: mtp,")
        files |= CURVE
    if dice.random() < 0.3:
        files = edited(files, RUNNERS, "/tmp/job", f"/tmp/${dice.choice(NAMES)}")
    if dice.random() < 0.3:
        exported = f'export FROM_HOST="${{{dice.choice(NAMES)}:-}}"\n'
        files["benchmarks/runtime_settings.sh"] = exported
    return files


def comparable(resolution):
    launches = [{**vars(launch), "_derived": None} for launch in resolution.launches]
    plain = replace(resolution, point=None, launches=(), eval_launches=None, reads=None)
    return launches, vars(plain)


def alone(files, index, eval_only):
    """In a project of its own, which nothing has been asked of."""
    head = facts_of(files, files).head
    return resolve_point(head.project, head.points[index], head.outside, eval_only)


@pytest.mark.parametrize("seed", range(40))
def test_a_point_resolves_as_it_would_alone(seed, monkeypatch):
    dice = random.Random(seed)
    files = project(dice)
    head = facts_of(files, files).head
    order = dice.sample(range(len(head.points)), len(head.points))
    asked = [(index, eval_only) for index in order for eval_only in (False, True)]
    shared = [head.resolve(head.points[index], eval_only) for index, eval_only in asked]
    assert all(one.launches for one in shared)
    monkeypatch.setattr(setup, "_runs", lambda *_: {})
    for one, (index, eval_only) in zip(shared, asked, strict=True):
        other = alone(files, index, eval_only)
        assert comparable(one) == comparable(other)
        # Evals keep the benchmark's golden curve among their files, which only reaches more.
        assert one.reads >= other.reads
