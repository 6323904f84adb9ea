"""What the pull requests of one run share, and how each is opened and judged."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from reviewbot.errors import Unreadable
from reviewbot.evidence.bundle import Bundle, Request
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.clone import Clone
from reviewbot.evidence.github.lookup import read_default_branch
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.github.reads import read_pull
from reviewbot.evidence.github.url import Address
from reviewbot.evidence.github.visit import Visit, visit_of
from reviewbot.evidence.outside import Outside
from reviewbot.gate.decide import decide
from reviewbot.gate.facts import trusted_files
from reviewbot.gate.record import bundle_of
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.status import GateStatus, is_on_trial, side_branch
from reviewbot.policy.load import Reader


@dataclass(frozen=True)
class Gate:
    api: Api
    clone: Clone
    outside: Outside
    # Its number and its runs are replaced for each pull request.
    request: Request
    say: Callable[[str], None]
    save: Callable[[Pull, Bundle], None] | None = None

    def read(self, number: int) -> Pull:
        return read_pull(self.api, Address(self.request.repository, number))

    def visit(self, pull: Pull, runs: tuple[int, ...] = ()) -> Visit:
        outside = Outside(self.outside.offline, self.outside.sources)
        outside.ledger.ask("github pull", lambda: pull, Pull)
        return visit_of(self.api, self.clone, pull, outside, runs)

    def request_for(self, visit: Visit) -> Request:
        own = {"number": visit.github.pull.number, "runs": visit.github.announced}
        return self.request.model_copy(update=own)

    def status(self, visit: Visit, commit: str | None = None) -> GateStatus:
        pull = visit.github.pull
        status = GateStatus(self.api, pull.repository, commit or pull.head, side_branch(pull))
        return self.with_mode(status, trusted_files(visit))

    def with_mode(self, status: GateStatus, *readers: Reader) -> GateStatus:
        """The API is the last resort, since git costs no request."""
        over_api: Reader = partial(read_default_branch, self.api, status.repository)
        for read in (*readers, over_api):
            with suppress(Unreadable):
                return replace(status, is_trial=is_on_trial(self.request.policy, read))
        return status

    def judge(self, visit: Visit) -> Ruling:
        """The evidence is saved at once, so that no verdict is published without it."""
        request = self.request_for(visit)
        ruling = decide(visit, request)
        if self.save:
            self.save(visit.github.pull, bundle_of(request, ruling, visit.outside.ledger))
        return ruling
