"""What a URL of a pull request, or of a comment on one, points at."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from reviewbot.errors import InputError
from reviewbot.text import shortened

REPOSITORY = r"\w[\w-]*/(?!\.\.?(?:/|$))[\w.-]+"

_URL = re.compile(
    rf"https?://(?P<host>[^/]+)/(?P<repository>{REPOSITORY})/pull/(?P<number>[1-9]\d{{0,9}})"
    r"(?:/[^#?]*)?(?:\?[^#]*)?(?:#(?P<fragment>.*))?",
    re.ASCII,
)
_COMMENT = re.compile(r"(issuecomment-|pullrequestreview-|discussion_r)\d+", re.ASCII)


@dataclass(frozen=True)
class Address:
    repository: str
    number: int
    # The key of one comment.
    comment: str | None = None


def parse_url(url: str, server: str) -> Address:
    found = _URL.fullmatch(url.strip())
    if not found:
        raise InputError(
            f"`{shortened(url)}` is not the URL of a pull request or of a comment on one, "
            f"such as {server}/OWNER/NAME/pull/123"
        )
    # The URL's own host is never contacted. A server without TLS is a local mirror of it.
    host, ours = found["host"].lower().removeprefix("www."), urlsplit(server)
    if ours.scheme == "https" and host != ours.netloc.lower():
        raise InputError(f"the URL is on {host}, but GITHUB_SERVER_URL is {server}")
    # The tab of changed files spells an inline comment `#r123`.
    fragment = re.sub(r"^r(?=\d+$)", "discussion_r", found["fragment"] or "")
    comment = fragment if _COMMENT.fullmatch(fragment) else None
    return Address(found["repository"], int(found["number"]), comment)
