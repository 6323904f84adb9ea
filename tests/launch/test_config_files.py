"""A server's `--config` file in the repository holds flags like any others."""

import pytest

from tests.support.november import (
    CONFIG,
    RECIPE,
    SETUP,
    SPLIT,
    SPLIT_RECIPE,
    WORLD,
    codes,
    verdict,
    with_script,
)
from tests.support.repo import edited

FILE = f"{SETUP}/server.yaml"
HONEST = {FILE: "stream-interval: 10\n"}
SGLANG = edited(WORLD, RECIPE, "mem-fraction-static: 0.85", "config: /configs/server.yaml") | HONEST
VLLM = edited(WORLD, SPLIT_RECIPE, "env: {OWN: '1'}", f"extra_args: [--config={FILE}]") | HONEST


@pytest.mark.parametrize(("files", "config"), [(SGLANG, CONFIG), (VLLM, SPLIT)])
def test_it_is_read(files, config):
    checks = ["architecture", "consistency", "coverage"]
    assert codes(verdict(WORLD, files, config, checks)) == []
    found = verdict(files, files | {FILE: "stream-interval: 500\n"}, checks=checks)
    assert sorted(codes(found)) == ["consistency/stream-interval", "consistency/unswept"]
    assert {one.status for result in found.results for one in result.findings} == {"fail"}


@pytest.mark.parametrize("script", ["sed -i s/10/500/ /configs/*.yaml", "mytool /configs"])
def test_one_that_the_launch_edits_stays_unverified_whenever_it_changes(script):
    base = with_script(script + "\n", SGLANG)
    (result,) = verdict(base, base | {FILE: "page-size: 1\n"}, checks=["architecture"]).results
    assert (result.status, result.codes) == ("unverified", ["architecture/unknown-words"])
