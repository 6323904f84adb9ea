"""From a pull request on GitHub to the facts that checks read."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime

from reviewbot.errors import Skipped
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.url import parse_url
from reviewbot.evidence.github.visit import Visit, find_pull, visiting
from reviewbot.evidence.outside import LocalSource, Outside
from reviewbot.facts.core import Facts
from reviewbot.facts.merge import as_merged
from reviewbot.policy.load import Reader, load_policy, read_file
from reviewbot.policy.model import Policy


@contextmanager
def pull_facts(
    url: str,
    as_of: date,
    policy: str | None = None,
    offline: bool = False,
    sources: Mapping[str, LocalSource] | None = None,
) -> Iterator[Facts]:
    """The facts of the pull request at a URL, without a sign-off. They are read on demand."""
    host, outside = find_host(), Outside(offline, sources or {})
    address = parse_url(url, host.server)
    with (
        closing(Api(host)) as api,
        visiting(api, find_pull(api, address, outside.ledger), outside) as visit,
    ):
        yield facts_of(visit, policy_of(visit, policy), as_of)


def policy_of(visit: Visit, choice: str | None) -> Policy:
    def read_local(path: str) -> bytes | None:
        return visit.outside.ledger.ask(f"file {path}", lambda: read_file(path), bytes | None)

    return load_policy(choice, trusted_files(visit), read_local)


def trusted_files(visit: Visit) -> Reader:
    """A writer can open a pull request against any branch, so only the default one is trusted."""

    def read(path: str) -> bytes | None:
        pull = visit.github.pull
        is_default = pull.target_branch == pull.default_branch
        tip = visit.github.target if is_default else visit.git.tip(pull.default_branch)
        return visit.git.tree(tip).read(path)

    return read


def facts_of(visit: Visit, policy: Policy, as_of: date) -> Facts:
    git, github = visit.git, visit.github
    target, head = git.tree(github.target), github.pull.head
    facts = Facts(
        policy=policy,
        as_of=as_of,
        repository=git,
        target_tree=target,
        base_tree=git.tree(git.merge_base(github.beneath, head)),
        head_tree=git.tree(head),
        outside=visit.outside,
        number=github.pull.number,
        github=github,
    )
    # A replay that lacks the merge says so, and judges the branch alone.
    with suppress(Skipped):
        return as_merged(facts)
    return facts


def facts_at(visit: Visit, now: Facts, head: str, target: str) -> Facts:
    """The same pull request at another head, or against an earlier tip of the target branch."""
    git, github = visit.git, visit.github
    beneath = target if github.beneath == github.target else github.beneath
    trees = {
        "target_tree": git.tree(target),
        "base_tree": git.tree(git.merge_base(beneath, head)),
        "head_tree": git.tree(head),
    }
    return as_merged(now.changing(**trees, pushed_tree=None, conflicts=()))


def target_at(visit: Visit, moment: datetime) -> str:
    """Where the target branch stood."""
    return visit.git.commit_at(visit.github.target, moment) or visit.github.target
