"""Opening a pull request on GitHub, or in a saved ledger."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from reviewbot.errors import ServiceError
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.client import GitHubPullRequest
from reviewbot.evidence.github.clone import Clone
from reviewbot.evidence.github.history import History
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.github.reads import read_pull
from reviewbot.evidence.github.url import Address
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import Outside


@dataclass(frozen=True)
class Visit:
    """All that can be read about one pull request."""

    github: GitHubPullRequest
    git: History
    outside: Outside

    def outages(self) -> dict[str, str]:
        """The failures of services so far, by question. A check may have made light of one."""
        answers = self.outside.ledger.answers.items()
        failure = ServiceError.__name__
        return {
            key: answer["reason"] for key, answer in answers if answer.get("failure") == failure
        }


def find_pull(api: Api, address: Address, ledger: Ledger) -> Pull:
    return ledger.ask("github pull", lambda: read_pull(api, address), Pull)


def visit_of(
    api: Api, clone: Clone, pull: Pull, outside: Outside, announced: tuple[int, ...] = ()
) -> Visit:
    git = History(clone, outside.ledger)
    return Visit(GitHubPullRequest(api, pull, git, outside.ledger, announced), git, outside)


@contextmanager
def visiting(
    api: Api, pull: Pull, outside: Outside, announced: tuple[int, ...] = ()
) -> Iterator[Visit]:
    with closing(Clone(api.host, pull.repository)) as clone:
        yield visit_of(api, clone, pull, outside, announced)
