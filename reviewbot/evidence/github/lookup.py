"""Questions about the repository as a whole, which no ledger keeps."""

import base64
from typing import Any

from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.port import Pull


def open_pulls(api: Api, repository: str, head: str | None = None) -> list[Pull]:
    """All of them, or those from the branch `owner:name`."""
    query: dict[str, Any] = {"state": "open"} | ({"head": head} if head else {})
    pulls = api.every(f"/repos/{repository}/pulls", replies.PullReply, **query)
    return [pull.record() for pull in pulls]


def read_default_branch(api: Api, repository: str, path: str) -> bytes | None:
    found = api.find(f"/repos/{repository}/contents/{path}", replies.Contents)
    return base64.b64decode(found.content) if found else None


def recent_pulls(api: Api, repository: str, most: int) -> list[Pull]:
    """Open or not, the most recently active first. One page holds at most 100."""
    query = {"state": "all", "sort": "updated", "direction": "desc", "per_page": str(most)}
    pulls = api.get(f"/repos/{repository}/pulls", list[replies.PullReply], **query)
    return [pull.record() for pull in pulls[:most]]
