"""From a pull request on GitHub to the facts that checks read."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date

from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.url import parse_url
from reviewbot.evidence.github.visit import Visit, find_pull, visiting
from reviewbot.evidence.outside import LocalSource, Outside
from reviewbot.facts.core import Facts
from reviewbot.policy.load import load_policy, read_file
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
    """A writer can open a pull request against any branch, so only the default one is trusted."""
    pull = visit.github.pull
    is_default = pull.base_branch == pull.default_branch
    trusted = visit.github.target if is_default else visit.git.tip(pull.default_branch)

    def read_local(path: str) -> bytes | None:
        return visit.outside.ledger.ask(f"file {path}", lambda: read_file(path), bytes | None)

    return load_policy(choice, lambda path: visit.git.tree(trusted).read(path), read_local)


def facts_of(visit: Visit, policy: Policy, as_of: date) -> Facts:
    git, pull, target = visit.git, visit.github.pull, visit.github.target
    return Facts(
        policy=policy,
        as_of=as_of,
        repository=git,
        target_tree=git.tree(target),
        base_tree=git.tree(git.merge_base(target, pull.head)),
        head_tree=git.tree(pull.head),
        outside=visit.outside,
        number=pull.number,
        github=visit.github,
    )
