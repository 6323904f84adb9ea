"""Bringing a pull request's comments and its commit status in line with a ruling."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache

from reviewbot.errors import ReviewbotError, ServiceError
from reviewbot.evidence.github import write
from reviewbot.evidence.github.api import Api, Refused
from reviewbot.evidence.github.client import read_pull
from reviewbot.evidence.github.port import Comment, Pull
from reviewbot.evidence.github.url import Address
from reviewbot.gate.comments import comments_of, retired
from reviewbot.gate.ruling import Ruling
from reviewbot.gate.statements import marked_key

CONTEXT = "codeowner-signoff-verify"


@dataclass(frozen=True)
class Publisher:
    api: Api
    # As it was when the run began.
    pull: Pull
    say: Callable[[str], None]
    # The merge queue's commit, which gets the status in place of the head.
    queued: str | None = None
    # Errors that leave the status as it is.
    harmless: tuple[type[Exception], ...] = ()

    def publish(self, ruling: Ruling) -> None:
        now = read_pull(self.api, Address(self.pull.repository, self.pull.number))
        if (now.head, now.base_branch) != (self.pull.head, self.pull.base_branch):
            self.say("The pull request moved during this run, so nothing was published.")
        elif self.queued:
            # Nothing wakes the gate for that commit again, so waiting would stall the queue.
            self.status(
                "failure" if ruling.state == "pending" else ruling.state, ruling.description
            )
        else:
            # The status goes last, so that it never opens on a verdict that nobody can read.
            urls = self._comment(ruling)
            self.status(ruling.state, ruling.description, urls.get(ruling.key or ""))

    def status(self, state: write.State, description: str, url: str | None = None) -> None:
        pull = self.pull
        # A status belongs to a commit, which another pull request may share. So a closed one sets
        # none, and one that aims at a side branch sets its own.
        if pull.is_open:
            is_default = pull.base_branch == pull.default_branch
            context = CONTEXT if is_default else f"{CONTEXT} ({pull.base_branch})"
            commit, url = self.queued or pull.head, url or pull.url
            write.set_status(self.api, pull.repository, commit, context, state, description, url)

    @contextmanager
    def failing_closed(self) -> Iterator[None]:
        """Whatever else goes wrong inside, an earlier success does not stay on the commit."""
        try:
            yield
        except self.harmless:
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, ReviewbotError) else type(error).__name__
            with suppress(ReviewbotError):
                self.status("error", f"Comment /reviewbot recheck to try again. {cause}")
            if isinstance(error, Refused):
                raise ServiceError(error.reason) from None
            raise

    def _comment(self, ruling: Ruling) -> dict[str, str]:
        """Returns the comments' URLs by key."""
        existing, wanted = self._ours(ruling), comments_of(ruling, self.pull)
        urls = {}
        for key in dict.fromkeys([*existing, *wanted]):
            body = wanted.get(key) or retired(key, ruling)
            if key in existing and self._update(existing[key], body):
                urls[key] = existing[key].url
            elif key in wanted:
                urls[key] = self._add(body, ruling)
        return urls

    def _ours(self, ruling: Ruling) -> dict[str, Comment]:
        """Read afresh, in case another run has posted meanwhile. The last of a key counts."""
        own_login = cache(lambda: write.own_login(self.api))

        def is_ours(comment: Comment) -> bool:
            if ruling.policy.posts_verdicts(comment.author):
                return True
            # The policy that names an App may be the very file that could not be read.
            if comment.by_bot:
                return write.is_own(self.api, comment)
            return comment.author == own_login()

        return {
            key: comment
            for comment in write.conversation(self.api, self.pull)
            if (key := marked_key(comment)) and is_ours(comment)
        }

    def _update(self, comment: Comment, body: str) -> bool:
        """False when the comment has just been deleted."""
        try:
            if comment.body != body:
                write.edit_comment(self.api, self.pull, comment, body)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return False
        return True

    def _add(self, body: str, ruling: Ruling) -> str:
        added = write.add_comment(self.api, self.pull, body)
        user = added.user
        if user and user.type == "Bot" and not ruling.policy.posts_verdicts(user.login):
            self.say(f"Add `{user.login}` to `gate.logins`, so that any run finds its comments.")
        return added.html_url
