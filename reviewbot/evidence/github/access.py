"""What the token can do in a repository, found out without writing anything."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import quote

from reviewbot.evidence.github import replies
from reviewbot.evidence.github.api import Api, Refused
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.write import own_login


@dataclass(frozen=True)
class Access:
    """`granted` is None where only trying it would tell."""

    what: str
    granted: bool | None
    detail: str = ""


def token_access(repository: str, teams: Iterable[str] = ()) -> tuple[Access, ...]:
    """For `owner/name` and its `org/team` owners. Empty without a token. Raises `ServiceError`."""
    host = find_host()
    if host.token is None:
        return ()
    with closing(Api(host)) as api:
        return tuple(_probes(api, repository, teams))


def token_login() -> str:
    """The person whose token it is. Empty for an App's token, and for none."""
    host = find_host()
    with closing(Api(host)) as api:
        return (own_login(api) if host.token else None) or ""


def _probes(api: Api, repository: str, teams: Iterable[str]) -> Iterator[Access]:
    home = f"/repos/{repository}"
    try:
        rights = api.get(home, replies.RepositoryReply).permissions
    except Refused as refusal:
        yield Access("read the repository", False, refusal.reason)
        return
    yield Access("read the repository", True)
    reads = {
        "read pull requests": f"{home}/pulls",
        "read workflow runs": f"{home}/actions/runs",
        # Any login will do, and this one always exists.
        "read users' permissions": f"{home}/collaborators/{replies.GHOST}/permission",
    }
    for team in teams:
        organisation, _, slug = quote(team.removeprefix("@")).partition("/")
        reads[f"read the team {organisation}/{slug}"] = f"/orgs/{organisation}/teams/{slug}"
    for what, path in reads.items():
        try:
            api.send("GET", path)
            yield Access(what, True)
        except Refused as refusal:
            yield Access(what, False, refusal.reason)
    # The rights are the user's. A token can have fewer, and a workflow's token reports none.
    if rights.get("pull") and not rights.get("push"):
        yield Access("write comments and statuses", False, "its user cannot write here")
    else:
        yield Access("write comments and statuses", None, "GitHub tells only when it is tried")
