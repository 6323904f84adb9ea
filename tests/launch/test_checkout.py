"""Recipes and setup scripts that involve bash, or the srt-slurm repository."""

from dataclasses import replace

import pytest

from reviewbot.benchmarks.project import find_project
from reviewbot.engine.finding import Status
from reviewbot.errors import ServiceError, Unreadable
from reviewbot.evidence.outside import LocalSource, Outside
from reviewbot.evidence.tree import SUBMODULE, Entry
from reviewbot.launch.snapshot import Snapshot
from reviewbot.policy.load import shipped_policy
from tests.support.projects import (
    DRAFTING,
    MULTI_NODE,
    aggregated,
    line_at,
    project,
    resolved,
    schema_one,
    submitted,
)
from tests.support.repo import commit, tree_of

SETUP = "benchmarks/multi_node/srt-slurm-recipes/configs"
SETS_UP = aggregated(setup_script="prepare.sh")
LAUNCHER = "runners/launch_b200-lab.sh"
RUNNERS = "labels:\n  cluster:b200-lab: [b200-lab_0]\n"
UPSTREAM = "https://github.com/NVIDIA/srt-slurm.git"
COPY = 'cp -rT "$GITHUB_WORKSPACE/benchmarks/multi_node/srt-slurm-recipes/demo" recipes/demo'
INJECT = 'python3 "$GITHUB_WORKSPACE/runners/inject_synthetic_acceptance.py" "$CONFIG_FILE"'


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("srt-slurm")
    files = {
        "configs/patches/prepare.sh": "pip install shipped\n",
        "recipes/theirs.yaml": schema_one("sglang", {"page-size": 7})[MULTI_NODE],
    }
    return commit(folder, files), {"nvidia/srt-slurm": LocalSource(str(folder))}


def with_submodule(files, pinned, sources=None, url=UPSTREAM):
    modules = f'[submodule "srt"]\n\tpath = utils/srt-slurm\n\turl = {url}\n'
    tree = tree_of(files | {".gitmodules": modules})
    tree = replace(tree, entries={**tree.entries, "utils/srt-slurm": Entry(SUBMODULE, pinned)})
    snapshot = Snapshot(find_project(tree, shipped_policy()), Outside(True, sources or {}))
    return snapshot.resolve(snapshot.points[0])


def launched(files, ref, *steps, options=""):
    lines = [f"git clone {UPSTREAM} srt", "cd srt", f"git checkout {ref}", *steps]
    script = "\n".join([*lines, f'srtctl apply -f "$CONFIG_FILE" {options}', ""])
    return files | {LAUNCHER: script, "configs/runners.yaml": RUNNERS}


def installs(resolution):
    found = (effect for effect in resolution.effects if effect.kind == "install")
    return [effect.target for effect in found if "dynamo" not in effect.target]


@pytest.mark.parametrize("path", [f"{SETUP}/prepare.sh", f"{SETUP}/patches/prepare.sh"])
def test_a_setup_script_runs_in_the_servers_container(path):
    files = project(SETS_UP, files={path: "pip install ours\n"})
    resolution = resolved(files)
    (effect,) = resolution.effects
    assert (effect.place, effect.target, effect.where) == ("server", "ours", (path, 1))
    assert line_at(files, effect.via[0]) == "setup_script: prepare.sh"
    assert path in resolution.reads


def test_a_setup_script_may_ship_with_the_pinned_checkout(clone):
    resolution = with_submodule(project(SETS_UP), *clone)
    assert (installs(resolution), resolution.gaps) == (["shipped"], ())


def test_without_the_checkout_only_the_effects_are_unknown(clone):
    resolution = with_submodule(project(SETS_UP), clone[0])
    assert resolution.launches
    assert [(gap.aspect, gap.external) for gap in resolution.gaps] == [("effects", True)]


def test_a_fork_is_not_read(clone):
    resolution = with_submodule(project(SETS_UP), *clone, url="https://github.com/lab/srt-slurm")
    assert "a fork" in resolution.gaps[0].reason
    assert not installs(resolution)


def test_a_setup_script_found_nowhere_stops_the_launch(clone):
    (gap,) = with_submodule(project(aggregated(setup_script="lost.sh")), *clone).gaps
    assert gap.broken


def test_a_launchers_edits_and_setup_script_count(clone):
    files = schema_one("sglang", {"page-size": 1}, files={f"{SETUP}/x.sh": "pip install ours\n"})
    edit = "sed -i 's/page-size: 1/page-size: 2/' \"$CONFIG_FILE\""
    configs = f'cp "$GITHUB_WORKSPACE/{SETUP}/x.sh" configs/x.sh'
    files = launched(files, clone[0], COPY, edit, configs, options="--setup-script x.sh")
    resolution = resolved(files)
    assert "--page-size 2" in " ".join(resolution.launches[0].argv)
    assert (resolution.source, installs(resolution), resolution.gaps) == (MULTI_NODE, ["ours"], ())


def test_a_recipe_that_the_launcher_does_not_copy_comes_from_the_checkout(clone):
    files = launched(schema_one("sglang", {}, config_file="recipes/theirs.yaml"), clone[0])
    resolution = resolved(files, outside=Outside(True, clone[1]))
    assert resolution.source == "NVIDIA/srt-slurm:recipes/theirs.yaml"
    assert "--page-size 7" in " ".join(resolution.launches[0].argv)
    assert [gap.external for gap in resolved(files).gaps] == [True]


def test_a_request_for_simulation_needs_a_launcher_that_injects():
    request = ("SYNTHETIC_ACCEPTANCE=true", "SYNTHETIC_ACCEPTANCE_LENGTH=2.8")
    files = schema_one("sglang", DRAFTING, *request)
    assert submitted("golden-al", launched(files, "v1.0", COPY, INJECT)).status is Status.PASS
    assert submitted("golden-al", launched(files, "v1.0", COPY)).status is Status.FAIL


@pytest.mark.parametrize(
    ("ref", "status"),
    [("v1.0.25", "pass"), ("217f9438", "pass"), ("main", "fail"), ("$(cat /ref)", "unverified")],
)
def test_the_checkout_must_be_pinned(ref, status):
    result = submitted("consistency", launched(schema_one("sglang", {}), ref, COPY))
    assert result.status == status


def test_a_moving_branch_that_holds_the_recipe_is_one_finding(clone):
    files = launched(schema_one("sglang", {}, config_file="recipes/theirs.yaml"), "main")
    (finding,) = submitted("consistency", files, outside=Outside(True, clone[1])).findings
    assert (finding.status, line_at(files, finding.where)) == (Status.FAIL, "git checkout main")


def on_two_machines(*steps, second=None):
    """The second launcher takes these further steps, unless its whole text is given."""
    files = schema_one("sglang", {"page-size": 1}, files={f"{SETUP}/x.sh": "pip install sglang\n"})
    other = second or launched(files, "v1.0", COPY, *steps)[LAUNCHER]
    return launched(files, "v1.0", COPY) | {
        "runners/launch_b200-other.sh": other,
        "configs/runners.yaml": RUNNERS.replace("]", ", b200-lab_1, b200-other_0]"),
    }


@pytest.mark.parametrize(
    "files",
    [
        on_two_machines(),
        on_two_machines('echo "name: $RUNNER_NAME" >> "$CONFIG_FILE"', "export PARTITION=b"),
        on_two_machines(second="exit 1\n"),
    ],
)
def test_launchers_that_start_the_same_server_or_none_leave_no_gap(files):
    assert resolved(files).gaps == ()


def test_another_launcher_that_starts_another_server_is_a_gap():
    resolution = resolved(on_two_machines("sed -i 's/size: 1/size: 2/' \"$CONFIG_FILE\""))
    (gap,) = resolution.gaps
    assert (gap.aspect, gap.where.path) == ("server", "runners/launch_b200-other.sh")
    assert "--page-size 1" in " ".join(resolution.launches[0].argv)


def test_every_launchers_setup_script_is_judged():
    copy = f'cp "$GITHUB_WORKSPACE/{SETUP}/x.sh" configs/x.sh'
    files = on_two_machines(copy, "export SRTCTL_SETUP_SCRIPT=x.sh")
    assert submitted("engine-patches", files).status is Status.FAIL
    assert f"{SETUP}/x.sh" in resolved(files).reads


def test_every_launchers_checkout_must_be_pinned():
    assert submitted("consistency", on_two_machines("git checkout main")).status is Status.FAIL


@pytest.mark.parametrize("error", [Unreadable("gone"), ServiceError("502")])
def test_what_was_read_before_an_error_is_remembered(monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("reviewbot.launch.recipes.assembly.services_of", fail)
    resolution = resolved(launched(schema_one("sglang", {}), "v1.0", COPY))
    (gap,) = resolution.gaps
    assert (gap.broken, gap.outage) == (False, isinstance(error, ServiceError))
    assert {MULTI_NODE, LAUNCHER} <= resolution.reads
    assert resolution.source == MULTI_NODE
