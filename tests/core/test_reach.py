"""Narrowing the points to resolve saves time, and must never hide a changed launch."""

import pytest

from reviewbot.facts.scope import launch_changes
from reviewbot.launch.reach import reachable
from tests.support.repo import edited, facts_of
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
        ("benchmarks/idle.sh", "IDLE=1", "IDLE=2"),
    ],
)
def test_what_a_point_cannot_call_does_not_reach_it(path, old, new):
    files = before("outer\n# idle is not called here.")
    facts = facts_of(files, edited(files, path, old, new))
    assert files[SCRIPT].count("idle") == 1
    assert reachable(facts.base, facts.head, facts.changed) == []
