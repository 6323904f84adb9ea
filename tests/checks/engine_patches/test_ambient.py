"""A patch behind a test of what Slurm sets is not dead code."""

import pytest

from tests.support.november import CONFIG, PATCH, SCHEDULER, WORLD, codes, verdict, with_script

NAMES = ["SLURM_PROCID", "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"]
IN_PYTHON = [
    'os.environ.get("NAME")',
    'os.environ.get("NAME", "") != ""',
    'os.getenv("NAME") is not None',
    '"NAME" in os.environ',
    '"NAME" in os.environ.copy()',
    'dict(os.environ).pop("NAME", None)',
]
IN_BASH = ["printenv NAME", '[ -n "$(printenv NAME)" ]', '[ -n "$NAME" ]', '[ -n "${!NAME*}" ]']
SCRIPTS = [
    *(f'python3 -c \'import os\nif {test}: open("{SCHEDULER}", "w")\'\n' for test in IN_PYTHON),
    *(f"if {test}; then {PATCH}fi\n" for test in IN_BASH),
]


def codes_of(script):
    return codes(verdict(WORLD, with_script(script), CONFIG, ["engine-patches"]))


@pytest.mark.parametrize("script", SCRIPTS)
def test_only_a_name_that_nothing_sets_is_unset(script):
    for name in NAMES:
        assert codes_of(script.replace("NAME", name)) == ["engine-patches/edits-source"]
    assert codes_of(script.replace("NAME", "NEVER_SET")) == []


@pytest.mark.parametrize("test", ["[[ ! -v SLURM_STEP ]]", '[ -z "${CUDA_VISIBLE_DEVICES+x}" ]'])
def test_it_may_also_be_unset(test):
    assert codes_of(f"if {test}; then {PATCH}fi\n") == ["engine-patches/edits-source"]
