"""The gate's commit status."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from reviewbot.errors import InputError
from reviewbot.evidence.github import write
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.github.replies import StatusReply
from reviewbot.gate.stamp import MAX_WATCHED, Stamp, stamp_of
from reviewbot.policy.load import REPOSITORY_POLICY, Reader, load_policy
from reviewbot.text import decode_saved

CONTEXT = "codeowner-signoff-verify"

_WOULD: dict[write.State, str] = {
    "success": "Would pass",
    "pending": "Would wait",
    "failure": "Would reject",
    "error": "Would show an error",
}
_TRIAL = re.compile(r"(?mi)^[^#\n]*\bmode\W+trial\b")


def is_on_trial(choice: str | None, read_default: Reader) -> bool:
    """`choice` is that of `--policy`. Neither it nor a mistake in the policy ends a trial."""
    with suppress(InputError):
        is_trial = load_policy(choice, read_default).gate.mode == "trial"
        if is_trial or choice is None:
            return is_trial
    return bool(_TRIAL.search(decode_saved(read_default(REPOSITORY_POLICY) or b"")))


def side_branch(pull: Pull) -> str:
    """Empty for a pull request that the default branch's rules bind."""
    return "" if pull.target_branch == pull.default_branch else pull.target_branch


@dataclass
class GateStatus:
    """It belongs to a commit, which pull requests to different branches may share."""

    api: Api
    repository: str
    commit: str
    side_branch: str = ""
    # None while the default branch cannot be read.
    is_trial: bool | None = None
    # Runs that only an event has named. A status without a verdict keeps them for the next run.
    announced: tuple[int, ...] = ()

    @cached_property
    def _posted(self) -> dict[str, StatusReply]:
        return write.statuses(self.api, self.repository, self.commit)

    @property
    def shown(self) -> StatusReply | None:
        return self._posted.get(self._context(bool(self.is_trial)))

    @property
    def is_open(self) -> bool:
        """Whether it lets the pull request through, or on trial would."""
        if (shown := self.shown) and self.is_trial:
            return (shown.description or "").startswith(_WOULD["success"])
        return shown is not None and shown.state == "success"

    def remember(self, *runs: int) -> tuple[int, ...]:
        """These, and the runs that the status in place tells of."""
        stamp = stamp_of(self.shown)
        self.announced = tuple(sorted({*runs, *(stamp.watched if stamp else ())})[-MAX_WATCHED:])
        return self.announced

    def worded(self, state: write.State, description: str, url: str) -> StatusReply:
        if self.is_trial:
            state, description = "success", f"{_WOULD[state]}: {description}"
        return write.status_of(self._context(bool(self.is_trial)), state, description, url)

    def set(self, state: write.State, description: str, url: str) -> None:
        # Upstream's merge script obeys any status, so a trial must never get the enforcing one.
        if self.is_trial is None and self.shown is None:
            return
        if self.announced and "?" not in url:
            url = Stamp("", "", self.announced).added_to(url)
        status, known = self.worded(state, description, url), vars(self).get("_posted", {})
        # A commit takes only 1,000 statuses for one context.
        if known.get(status.context) != status:
            # Should the reply be lost, it is no longer known what stands there.
            known.pop(status.context, None)
            write.set_status(self.api, self.repository, self.commit, status)
            known[status.context] = status

    def _context(self, is_trial: bool) -> str:
        return CONTEXT + (self.side_branch and f" ({self.side_branch})") + " (trial)" * is_trial
