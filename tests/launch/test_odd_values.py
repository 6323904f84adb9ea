"""Recipes and rows with values of an odd kind or length."""

import json

import pytest

from reviewbot.report.json import dumped
from reviewbot.report.launches import resolution_data
from tests.support.november import SPLIT, SPLIT_RECIPE, WORLD, resolution
from tests.support.repo import CONFIG, MASTER, edited, facts_of


@pytest.mark.parametrize("name", ["prefill", "decode", "worker"])
def test_workers_beside_the_rows_are_refused(name):
    files = edited(WORLD, MASTER, "- search-space:", f"- {name}: 2\n      search-space:")
    (problem,) = facts_of(files, files).head.problems
    assert f"`{name}` belongs in a row" in problem.reason
    assert problem.where == (MASTER, 12)


def test_a_key_that_looks_like_a_date_is_text_in_json():
    files = edited(WORLD, MASTER, "{tp: 8, ", "{tp: 8, router: {2026-01-01: x}, ")
    data = resolution_data(resolution(files, CONFIG), facts_of(files, files).policy)
    assert json.loads(dumped(data))["point"]["router"] == {"2026-01-01": "x"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("mooncake_master", "a/" * 100_000),
        ("=MooncakeStoreConnector", "=" + "a" * 200_000),
        ("=MooncakeStoreConnector", "=infx" + ".a" * 100_000),
    ],
    ids=["path", "name", "module"],
)
def test_a_very_long_word_is_resolved(old, new):
    files = edited(WORLD, SPLIT_RECIPE, old, new)
    files = edited(files, SPLIT_RECIPE, "SHARED: '1'", "PYTHONPATH: /infmax-workspace")
    assert len(resolution(files, SPLIT).launches) >= 2
