"""Every layer that reaches the client can steer it."""

import pytest

from tests.support.november import (
    CONFIG,
    RECIPE,
    RUNNERS,
    WORLD,
    codes,
    holds,
    verdict,
    with_script,
)
from tests.support.repo import edited


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (RECIPE, "  roles:", "  sbatch_directives: {export: 'ALL,NAME=1'}\n  roles:"),
        (RECIPE, "  roles:", "  srun_options: {export: 'ALL,NAME=1'}\n  roles:"),
        (RECIPE, "  roles:", "  environment: {NAME: '1'}\n  roles:"),
        (RUNNERS, "--container-writable", "'--export=ALL,NAME=1'"),
    ],
)
@pytest.mark.parametrize(
    ("name", "count"), [("AIPERF_EXPERIMENTAL_FAST", 1), ("DURATION", 1), ("NCCL_DEBUG", 0)]
)
def test_a_variable(path, old, new, name, count):
    found = verdict(
        WORLD, edited(WORLD, path, old, new.replace("NAME", name)), CONFIG, ["coverage"]
    )
    assert (codes(found), len(holds(found))) == (["coverage/unlisted"] * count, count)


def test_a_roles_own_option_does_not_reach_it():
    option = "      srun_options: {export: 'ALL,AIPERF_EXPERIMENTAL_FAST=1'}\n      args:"
    assert codes(verdict(WORLD, edited(WORLD, RECIPE, "      args:", option), CONFIG)) == []


@pytest.mark.parametrize("path", ["utils/aiperf/src/timing.py", "utils/srt-slurm/src/run.py"])
def test_an_edit_inside_a_submodule_of_the_harness(path):
    found = verdict(WORLD, with_script(f"sed -i s/slow/fast/ {path}\n"), CONFIG)
    assert (codes(found), len(holds(found))) == (["engine-patches/changes-what-runs"], 1)
