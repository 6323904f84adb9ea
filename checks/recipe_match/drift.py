"""Looking back at a page as it stood when a config was merged."""

import re
from collections.abc import Iterator
from datetime import datetime

from reviewbot.benchmarks.changelog import ChangelogEntry, all_entries
from reviewbot.cookbook.library import Library
from reviewbot.cookbook.model import Page
from reviewbot.evidence.sources_history import merged_at
from reviewbot.evidence.tree import DIRTY
from reviewbot.facts.core import Facts, change_fact

_PULL_NUMBER = re.compile(r"/pull/(\d{1,9})\b")


def earlier_versions(facts: Facts, library: Library, page: Page, config: str) -> Iterator[Page]:
    """The page when the config was first merged, and when it was last."""
    for moment in _merge_times(facts, config):
        then = library.page_then(page, moment)
        if then and then.source.commit != page.source.commit:
            yield then


def _merge_times(facts: Facts, config: str) -> list[datetime]:
    entries = [entry for entry in _merged_entries(facts) if entry.names(config)]
    # A wildcard may be older than the config.
    first = [entry for entry in entries if config in entry.patterns][:1]
    links = (str(entry.written.get("pr-link")) for entry in first + entries[-1:])
    numbers = dict.fromkeys(int(number) for link in links for number in _PULL_NUMBER.findall(link))
    ledger, tip = facts.outside.ledger, facts.target_tree.commit.removesuffix(DIRTY)
    return list(filter(None, (merged_at(facts.repository, ledger, tip, n) for n in numbers)))


@change_fact
def _merged_entries(facts: Facts) -> tuple[ChangelogEntry, ...]:
    """The target branch's, so that a pull request cannot choose its own date."""
    return all_entries(facts.target)
