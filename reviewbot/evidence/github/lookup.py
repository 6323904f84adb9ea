"""What the gate asks GitHub before it knows which pull request an event concerns."""

import base64

from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.port import Pull


def open_pulls(api: Api, repository: str, head: str | None = None) -> list[Pull]:
    """All of them, or those from the branch `owner:name`."""
    query = {"state": "open"} | ({"head": head} if head else {})
    pulls = api.every(f"/repos/{repository}/pulls", replies.PullReply, "", None, **query)
    return [pull.record() for pull in pulls]


def read_default_branch(api: Api, repository: str, path: str) -> bytes | None:
    found = api.find(f"/repos/{repository}/contents/{path}", replies.Contents)
    return base64.b64decode(found.content) if found else None
