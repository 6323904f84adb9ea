"""A file that only one config reads is that config's own, and a change to it must be swept."""

import pytest

from tests.support.november import SETUP, SPLIT_RECIPE, verdict, with_script
from tests.support.repo import edited

SCRIPT, HELPER = f"{SETUP}/prepare.sh", f"{SETUP}/helper.py"
ALONE = with_script("python3 /configs/helper.py\n") | {HELPER: "print(1)\n"}
SHARED = edited(ALONE, SPLIT_RECIPE, "vllm-router.sh", "prepare.sh")


@pytest.mark.parametrize(
    ("base", "path", "line", "status"),
    [
        (ALONE, SCRIPT, "pip install tqdm\n", "fail"),
        (ALONE, HELPER, "print(2)\n", "fail"),
        (ALONE, HELPER, "# A comment\n", "pass"),
        (SHARED, SCRIPT, "pip install tqdm\n", "warn"),
    ],
)
def test_an_edit_without_a_changelog_entry(base, path, line, status):
    (result,) = verdict(base, base | {path: base[path] + line}, checks=["consistency"]).results
    assert result.status == status
    assert result.codes == ["consistency/unswept"] * (status != "pass")
