"""Keeping exactly one verdict comment on a pull request."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from reviewbot.errors import ServiceError, Unreadable
from reviewbot.evidence.github import write
from reviewbot.evidence.github.api import Api, Refused
from reviewbot.evidence.github.client import GitHubPullRequest
from reviewbot.evidence.github.port import UNKNOWN, Comment
from reviewbot.gate.statements import is_marked
from reviewbot.policy.gate import GatePolicy


@dataclass(frozen=True)
class Commenter:
    api: Api
    github: GitHubPullRequest
    policy: GatePolicy
    say: Callable[[str], None]

    def put(self, body: str, may_add: bool) -> str | None:
        """Returns the comment's URL, if there is one."""
        for comment in self._verdicts(self.github.latest_comments()):
            if self._update(comment, body):
                return comment.url
        if not (may_add and self._has_seen_all()):
            return None
        added = write.add_comment(self.api, self.github.pull, body)
        user = added.user
        if user and user.type == "Bot" and not self.policy.posts_verdicts(user.login):
            self.say(f"Add `{user.login}` to `gate.logins`, so that any run finds its comments.")
        return added.html_url

    def keep_one(self, comments: Iterable[Comment], body: str) -> str | None:
        """Two runs at once may each have added a comment. Both then keep the same one."""
        verdicts = self._verdicts(comments)
        if not verdicts[1:]:
            return None
        kept, *others = verdicts
        self._update(kept, body)
        for other in others:
            if not other.by_bot:
                self._update(other, f"The verdict is at {kept.url}")
                continue
            with suppress(Refused):
                write.delete_comment(self.api, self.github.pull, other)
        return kept.url

    def _verdicts(self, comments: Iterable[Comment]) -> list[Comment]:
        """A bot's before a person's, and then the oldest first."""
        marked = (each for each in comments if each.kind == "issuecomment" and is_marked(each))
        return sorted(filter(self._is_ours, marked), key=lambda each: not each.by_bot)

    def _is_ours(self, comment: Comment) -> bool:
        if self.policy.posts_verdicts(comment.author):
            return True
        # The policy that names an App may be the very file that could not be read.
        if comment.by_bot:
            return write.is_own(self.api, comment)
        # Any writer may have run `verify --post`.
        permission = self.github.permission(comment.author)
        if permission == UNKNOWN:
            return comment.author == self._login
        return permission.level in ("admin", "write")

    @cached_property
    def _login(self) -> str | None:
        return write.own_login(self.api)

    def _has_seen_all(self) -> bool:
        try:
            self.github.comments()
        except ServiceError:
            raise
        except Unreadable:
            return False
        return True

    def _update(self, comment: Comment, body: str) -> bool:
        """False when the comment has just been deleted."""
        try:
            if comment.body != body:
                write.edit_comment(self.api, self.github.pull, comment, body)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return False
        return True
