"""One mistake is one finding, and nothing false is said beside it."""

import pytest

from reviewbot.report.text import verdict_text
from tests.support.november import CONFIG, MASTER, RECIPE, WORLD, codes, problems, verdict
from tests.support.repo import edited

VARIANTS = "".join(f"override_c{n}: {{benchmark: {{env: {{CONC: '{n}'}}}}}}\n" for n in (4, 8))
BY_CONCURRENCY = edited(WORLD, RECIPE, "override_all: {}\n", VARIANTS)
MISINDENTED = edited(WORLD, MASTER, "  model:", "     model:")


@pytest.mark.parametrize(
    ("old", "new", "words", "points"),
    [
        ("[4, 8]", "[4, 8, 16, 32]", "only for 4 and 8", 2),
        ("tp: 8, kv-offloading: none, conc-list: [4, 8]", "tp: 4, conc-list: [1, 2, 4]", "`tp`", 3),
    ],
)
def test_concurrencies_without_a_variant(old, new, words, points):
    found = verdict(BY_CONCURRENCY, edited(BY_CONCURRENCY, MASTER, old, new), CONFIG)
    assert codes(found) == ["consistency/broken"]
    (finding,) = problems(found)
    assert words in finding.message
    assert len(finding.points) == points


def test_a_misindented_master_file():
    assert codes(verdict(WORLD, MISINDENTED, CONFIG)) == ["consistency/broken"]


def test_a_check_that_only_points_to_the_cause_says_so_in_text():
    text = verdict_text(verdict(WORLD, MISINDENTED, CONFIG, ["engine-patches", "consistency"]))
    assert "Judged only in part, for a cause above: engine-patches." in text


def test_an_unknown_framework_changes_no_settings():
    found = verdict(WORLD, edited(WORLD, MASTER, "framework: sglang", "framework: comet"), CONFIG)
    assert codes(found) == ["coverage/unlisted"]
    (change,) = found.changes
    known = [one.difference for one in change.changed if one.difference.kind != "unknown"]
    assert [difference.name for difference in known] == ["framework", "server"]
