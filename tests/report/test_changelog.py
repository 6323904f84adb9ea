"""What reviewbot writes for an author must pass its own reading of descriptions."""

import pytest

from reviewbot.facts.scope import launch_changes
from reviewbot.report.changelog import entries_for, entries_text
from reviewbot.report.changes import changes_list
from tests.support.github.memory import MemoryPullRequest, pull_of
from tests.support.projects import DRAFTING, aggregated, project
from tests.support.repo import CHANGELOG, MASTER, facts_of, judge

ROW = {"spec-decoding": "mtp"}
BASE = project(aggregated(DRAFTING), row=ROW | {"conc-list": [4, 8, 16]})
HEAD = project(
    aggregated(DRAFTING | {"speculative-num-steps": 2}),
    row=ROW | {"conc-list": [4, 32, 64]},
    image="lmsysorg/sglang:v2.0.0",
)


@pytest.mark.parametrize("base", [BASE, BASE | {MASTER: "{}"}], ids=["changed", "new"])
@pytest.mark.parametrize("source", ["entry", "table"])
def test_its_claims_are_true_of_the_head(base, source):
    facts = facts_of(base, HEAD)
    (entry,) = entries_for(facts, is_own_file=False)
    head = HEAD | {CHANGELOG: HEAD[CHANGELOG] + entries_text([entry], is_own_file=False)}
    bodies = {
        "entry": "\n".join(entry["description"]),
        "table": changes_list(launch_changes(facts)),
    }
    github = MemoryPullRequest(pull_of(body=bodies[source]))
    assert judge("description", base, head, github=github).status == "pass"
