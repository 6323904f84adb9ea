"""Narrowing the points to resolve saves time, and must never hide a changed launch."""

import pytest

from reviewbot.facts.scope import launch_changes
from reviewbot.launch.reach import reachable
from tests.support.repo import CONFIG, MASTER, PROJECT, RECIPE, Symlink, edited, facts_of, judge
from tests.support.scripts import LIBRARY, SCRIPT, project

FUNCTIONS = """\
MODE=plain
inner() { export SPEED=1; }
outer() { inner; }
idle() { source /workspace/benchmarks/idle.sh; }
extra() { source /workspace/benchmarks/extra.sh; }
"""
OTHER = "benchmarks/single_node/agentic/other_fp8_b200.sh"


def before(calls):
    files = project(calls)
    return files | {
        LIBRARY: files[LIBRARY] + FUNCTIONS,
        OTHER: "idle\n",
        "benchmarks/idle.sh": "export IDLE=1\n",
        "benchmarks/extra.sh": "export EXTRA=1\n",
        "utils/helper.sh": "outer\n",
        "docs/notes.md": "export NOTED=1\n",
    }


@pytest.mark.parametrize(
    ("calls", "path", "old", "new"),
    [
        ("inner", LIBRARY, "SPEED=1", "SPEED=2"),
        ("outer", LIBRARY, "SPEED=1", "SPEED=2"),
        ("source /workspace/utils/helper.sh", LIBRARY, "SPEED=1", "SPEED=2"),
        ("f=inn; ${f}er # a computed name", LIBRARY, "outer() { inner; }", "inner() { :; }"),
        ("export M=$MODE", LIBRARY, "MODE=plain", "MODE=fast"),
        ("", LIBRARY, "MODE=plain", 'MODE=plain; vllm() { command vllm "$@" --fast; }'),
        ("", LIBRARY, "outer() { inner; }", "outer() { inner; }; outer"),
        ("extra", "benchmarks/extra.sh", "EXTRA=1", "EXTRA=2"),
        ("source /workspace/docs/notes.md", "docs/notes.md", "NOTED=1", "NOTED=2"),
        ('export N=1; eval "$(cat docs/notes.md)"', "docs/notes.md", "NOTED=1", "NOTED=2"),
    ],
)
def test_a_change_through_the_library_is_seen(calls, path, old, new):
    files = before(calls)
    if "computed" in calls:
        del files["utils/helper.sh"]
    (change,) = launch_changes(facts_of(files, edited(files, path, old, new)))
    assert change.changed


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (LIBRARY, "MODE=plain", "# A remark.\n\nMODE=plain"),
        (LIBRARY, "idle() {", "idle() { echo;"),
    ],
)
def test_what_a_point_cannot_call_does_not_reach_it(path, old, new):
    files = before("outer\n# idle is not called here.")
    facts = facts_of(files, edited(files, path, old, new))
    assert files[SCRIPT].count("idle") == 1
    assert reachable(facts.base, facts.head, facts.changed) == []


@pytest.mark.parametrize("call", ['f=a; step_"$f"', "${HOOK:-step_a}"])
def test_a_computed_call_is_followed_although_another_script_spells_it_out(call):
    files = project("prepare") | {OTHER: "step_a\n"}
    files[LIBRARY] += f"step_a() {{ export SPEED=1; }}\nprepare() {{ {call}; }}\n"
    (change,) = launch_changes(facts_of(files, edited(files, LIBRARY, "SPEED=1", "SPEED=2")))
    assert change.changed


@pytest.mark.parametrize("call", ['f=a; step_"$f"', "f=step; ${f}_a"])
def test_so_is_one_that_a_script_computes(call):
    files = project(call) | {OTHER: "step_a\n"}
    files[LIBRARY] += "step_a() { export SPEED=1; }\n"
    (change,) = launch_changes(facts_of(files, edited(files, LIBRARY, "SPEED=1", "SPEED=2")))
    assert change.changed


def with_second_config(**changes):
    second = PROJECT[MASTER].replace(CONFIG, "second")
    for old, new in changes.items():
        second = second.replace(old, new)
    return PROJECT | {MASTER: PROJECT[MASTER] + second}


def reached_configs(files, *edit):
    return {change.config for change in launch_changes(facts_of(files, edited(files, *edit)))}


def test_a_recipe_reaches_the_rows_that_name_a_link_to_it():
    files = with_second_config(demo="twin")
    files[RECIPE.replace("demo", "twin")] = Symlink("../../../demo/sglang/b200-fp8/agentic.yaml")
    assert reached_configs(files, RECIPE, "0.85", "0.9") == {CONFIG, "second"}


def test_a_setup_script_named_after_one_config_reaches_another():
    name = "demo_fp8_b200_setup.sh"
    script = f"benchmarks/multi_node/srt-slurm-recipes/configs/{name}"
    recipe = PROJECT[RECIPE].replace("  roles:", f"  setup_script: {name}\n  roles:")
    files = with_second_config(demo="twin") | {script: "pip install lmcache==1\n"}
    files[RECIPE.replace("demo", "twin")] = recipe
    assert reached_configs(files, script, "==1", "==2") == {"second"}


def test_a_point_that_a_launcher_already_refused_is_no_news():
    launcher = "runners/launch_b200-lab.sh"
    files = project() | {launcher: "echo 'Supported: one'; exit 1"}
    assert judge("architecture", files, edited(files, launcher, "one", "two")).status == "warn"
    assert judge("architecture", project(), files).status == "unverified"


def test_a_page_that_is_only_named_in_a_message_reaches_no_point():
    files = before('echo "See docs/notes.md for ${MODEL}." >&2')
    facts = facts_of(files, edited(files, "docs/notes.md", "NOTED=1", "NOTED=2"))
    assert not reachable(facts.base, facts.head, facts.changed)
