"""Bash runs the file that `BASH_ENV` names before anything else."""

import pytest

from tests.support.november import (
    CONFIG,
    PATCH,
    RECIPE,
    SETUP,
    SPLIT,
    SPLIT_RECIPE,
    WORLD,
    codes,
    verdict,
)
from tests.support.repo import edited

FILES = WORLD | {f"{SETUP}/first.sh": PATCH, "first.sh": PATCH}
PLAIN = edited(FILES, SPLIT_RECIPE, "setup_script: vllm-router.sh\n", "")


def in_server(path):
    return edited(FILES, RECIPE, "PYTHONUNBUFFERED: '1'", f"BASH_ENV: {path}")


@pytest.mark.parametrize(
    ("path", "count"), [("/configs/first.sh", 1), ("first.sh", 1), ("/etc/bash.bashrc", 0)]
)
def test_a_servers(path, count):
    found = verdict(FILES, in_server(path), CONFIG)
    assert codes(found) == ["engine-patches/shadows-stack"] * count


def test_an_edit_of_the_file_is_not_inherited():
    base = in_server("/configs/first.sh")
    head = base | {f"{SETUP}/first.sh": PATCH * 2}
    assert verdict(base, head, checks=["engine-patches"]).status == "fail"


@pytest.mark.parametrize("key", ["  type: vllm-router\n", "  type: generic\n"])
def test_a_frontends_or_a_services(key):
    head = edited(PLAIN, SPLIT_RECIPE, key, key + "  env: {BASH_ENV: /configs/first.sh}\n")
    assert codes(verdict(PLAIN, head, SPLIT)) == ["engine-patches/edits-source"]
