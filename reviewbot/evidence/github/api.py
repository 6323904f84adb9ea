"""Requests to GitHub's API: serial, bounded, and decoded into our own types.

PyGithub's retries are off, because they repeat a POST and can sleep for an hour. Its objects are
not used, because reading an attribute can cost a request.
"""

import re
from collections.abc import Mapping
from math import inf
from time import time
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from reviewbot.errors import ServiceError, Unreadable
from reviewbot.evidence.github.host import GitHubHost
from reviewbot.evidence.retry import MAX_WAIT_SECONDS, Transient, retried
from reviewbot.evidence.shapes import Shape, WrongShape, parsed
from reviewbot.text import shortened

if TYPE_CHECKING:
    from github.Requester import Requester

T = TypeVar("T")

API_VERSION = "2022-11-28"
TIMEOUT_SECONDS = 20
PAGE_SIZE = 100
MAX_PAGES = 50
MAX_ITEMS = MAX_PAGES * PAGE_SIZE
# For all requests together, so that an outage ends the run instead of slowing each step of it.
MAX_RETRIES = 6


class Refused(Unreadable):
    """GitHub understood the request and said no, so asking again would not help."""

    status = 0


class TooLong(Unreadable):
    """A list is past the limit."""


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


class Api:
    """Not thread-safe, as PyGithub is not. Connects on first use."""

    def __init__(self, host: GitHubHost) -> None:
        self.host = host
        self._requesters: dict[str, Requester] = {}
        self._retries = iter(range(MAX_RETRIES))
        self.sent = 0
        # What is left of the token's hourly requests, as GitHub last said.
        self.remaining: float = inf

    def close(self) -> None:
        for requester in self._requesters.values():
            requester.close()

    def get(self, path: str, shape: type[T], **query: str) -> T:
        return _decoded(self.send("GET", path, query=query).text, shape, path)

    def find(self, path: str, shape: type[T], absent: tuple[int, ...] = (404,)) -> T | None:
        """Like `get`, with None for the statuses that mean there is no such thing to see."""
        try:
            return self.get(path, shape)
        except Refused as refusal:
            if refusal.status in absent:
                return None
            raise

    def every(
        self,
        path: str,
        shape: type[T],
        within: str = "",
        cap: int | None = None,
        size: int = PAGE_SIZE,
        repeatable: bool = True,
        **query: str,
    ) -> list[T]:
        """All pages of a list, which some replies hold `within` a field, beside its length.

        `cap` is the length at which GitHub is known to cut it.
        """
        items: list[T] = []
        for page in range(1, MAX_ITEMS // size + 1):
            paging = {"per_page": str(size), "page": str(page)}
            reply = self.send("GET", path, query=query | paging, repeatable=repeatable)
            items += _decoded(reply.text, list[shape], path, within)  # type: ignore[valid-type]
            total = _decoded(reply.text, int, path, "total_count") if within else 0
            if 'rel="next"' not in reply.headers.get("link", ""):
                if len(items) < min(total, cap or total):
                    raise ServiceError(f"GitHub listed only {len(items)} of {total} at {path}")
                return items
            if _last_page(reply) > MAX_ITEMS // size:
                break
        raise TooLong(f"{path} lists more than the limit of {MAX_ITEMS:,} items")

    def ends(self, path: str, shape: type[T]) -> list[T]:
        """The first page of a list and its last two, however long it is."""

        def page(number: int) -> Reply:
            return self.send("GET", path, query={"per_page": str(PAGE_SIZE), "page": str(number)})

        last = _last_page(first := page(1))
        pages = [first, *map(page, range(max(last - 1, 2), last + 1))]
        lists = (_decoded(it.text, list[shape], path) for it in pages)  # type: ignore[valid-type]
        return [item for items in lists for item in items]

    def write(self, verb: str, path: str, body: object, shape: type[T], *, repeatable: bool) -> T:
        """Unless it is `repeatable`, a request that may have taken effect is not sent again."""
        return _decoded(self.send(verb, path, body=body, repeatable=repeatable).text, shape, path)

    def query(self, text: str, variables: Mapping[str, object], within: str, shape: type[T]) -> T:
        """The part of the data that lies `within` a dotted path."""
        base, _, name = self.host.graphql.rpartition("/")
        reply = self.send(
            "POST", f"/{name}", body={"query": text, "variables": variables}, base=base
        )
        if errors := _decoded(reply.text, _Graph, name).errors:
            raise ServiceError(f"GitHub's GraphQL API said: {shortened(errors[0].message)}")
        return _decoded(reply.text, shape, name, f"data.{within}")

    def send(
        self,
        verb: str,
        path: str,
        *,
        query: dict[str, str] | None = None,
        body: object = None,
        base: str = "",
        repeatable: bool = True,
    ) -> Reply:
        """A reply with a status below 400. Raises `Refused` or `ServiceError`."""

        def attempt() -> Reply:
            reply = self._exchange(base or self.host.api, verb, path, query, body)
            self.sent += 1
            # GraphQL has a budget of its own.
            if not base and (left := reply.headers.get("x-ratelimit-remaining", "")).isdecimal():
                self.remaining = int(left)
            if (wait := _rate_limit_wait(reply)) is not None:
                raise Transient(f"GitHub's rate limit stopped {verb} {path}", wait)
            if 0 < reply.status < 400:
                return reply
            if 400 <= reply.status < 500:
                raise self._refusal(reply, f"{verb} {path}")
            outcome = f"answered {reply.status}" if reply.status else reply.text
            raise (Transient if repeatable else ServiceError)(f"GitHub {outcome} on {verb} {path}")

        return retried(attempt, budget=self._retries)

    def _exchange(
        self, base: str, verb: str, path: str, query: dict[str, str] | None, body: object
    ) -> Reply:
        """The status is 0 when no usable reply came."""
        import requests

        try:
            return Reply(*self._requester(base).requestJson(verb, path, query, input=body))
        except requests.Timeout:
            return Reply(0, {}, "timed out")
        except requests.RequestException:
            return Reply(0, {}, "could not be reached")
        except RuntimeError:
            # How PyGithub declines a redirect that leaves the host or loops.
            return Reply(0, {}, "redirected elsewhere")

    def _requester(self, base: str) -> "Requester":
        if base not in self._requesters:
            from github import Auth, Github

            self._requesters[base] = Github(
                auth=Auth.Token(self.host.token) if self.host.token else None,
                base_url=base,
                timeout=TIMEOUT_SECONDS,
                user_agent="reviewbot",
                retry=None,
                seconds_between_requests=None,
                seconds_between_writes=None,
                api_version=API_VERSION,
            ).requester
        return self._requesters[base]

    def _refusal(self, reply: Reply, request: str) -> Refused:
        try:
            said = parsed(reply.text, _Complaint).message
        except WrongShape:
            said = "no reason given"
        if self.host.token:
            said = said.replace(self.host.token, "***")
        refusal = Refused(f"GitHub answered {reply.status} to {request}: {shortened(said)}")
        refusal.status = reply.status
        return refusal


class _Complaint(Shape):
    message: str


class _Graph(Shape):
    errors: tuple[_Complaint, ...] = ()


def _decoded(text: str, shape: type[T], path: str, within: str = "") -> T:
    try:
        return parsed(text, shape, within)
    except WrongShape as error:
        raise ServiceError(f"GitHub's reply to {path} is not as documented: {error}") from None


def _last_page(reply: Reply) -> int:
    found = re.search(r'[?&]page=(\d{1,9})[^>]*>; rel="last"', reply.headers.get("link", ""))
    return int(found[1]) if found else 1


def _rate_limit_wait(reply: Reply) -> float | None:
    """The seconds that GitHub asks for, or None when the reply is not about a rate limit."""
    headers: Mapping[str, Any] = reply.headers
    if reply.status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time(), 0) + 1
    return MAX_WAIT_SECONDS if reply.status == 429 or "rate limit" in reply.text.lower() else None
