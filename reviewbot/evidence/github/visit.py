"""Opening a pull request on GitHub, or in a saved ledger."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from reviewbot.errors import ServiceError
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.client import GitHubPullRequest, read_pull
from reviewbot.evidence.github.clone import Clone
from reviewbot.evidence.github.history import History
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.github.url import Address
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import Outside


@dataclass(frozen=True)
class Visit:
    """All that can be read about one pull request."""

    github: GitHubPullRequest
    git: History
    outside: Outside

    def require_no_outage(self, github_only: bool = False) -> None:
        """Raise the first failure of a service so far. A check may make light of one."""
        for question, answer in self.outside.ledger.answers.items():
            counts = not github_only or question.startswith(("github ", "git "))
            if counts and answer.get("failure") == ServiceError.__name__:
                raise ServiceError(answer["reason"])


def find_pull(api: Api, address: Address, ledger: Ledger) -> Pull:
    return ledger.ask("github pull", lambda: read_pull(api, address), Pull)


@contextmanager
def visiting(api: Api, pull: Pull, outside: Outside) -> Iterator[Visit]:
    with closing(Clone(api.host, pull.repository, pull.head)) as clone:
        git = History(clone, outside.ledger)
        yield Visit(GitHubPullRequest(api, pull, git, outside.ledger), git, outside)
