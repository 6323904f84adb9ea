"""How git is told to fetch from GitHub."""

import base64
import os
import re

from reviewbot.errors import Unreadable
from reviewbot.evidence.git import GitError
from reviewbot.evidence.retry import Transient

STALL_SECONDS = 20

_ABSENT = re.compile("couldn't find remote ref|not our ref|unadvertised object")


def remote_settings(url: str, token: str | None) -> dict[str, str]:
    """The remote `origin`, as variables, so that the token is in no file and on no command line."""
    settings = [
        ("remote.origin.url", url),
        ("credential.helper", ""),
        ("maintenance.auto", "false"),
        ("fetch.unpackLimit", "1"),
        ("http.lowSpeedLimit", "1"),
        ("http.lowSpeedTime", str(STALL_SECONDS)),
    ]
    if token:
        secret = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        header = f"http.{url}.extraHeader"
        # The empty value drops a header from the user's own settings.
        settings += [(header, ""), (header, f"Authorization: Basic {secret}")]
        # git would send the token on to wherever a redirect leads.
        settings.append(("http.followRedirects", "false"))
    inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(inherited + len(settings))}
    for index, (key, value) in enumerate(settings, inherited):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


def fetch_failure(what: str, error: GitError) -> Unreadable:
    """Worth another attempt, unless the server said that it has no such thing."""
    kind = Unreadable if _ABSENT.search(error.reason) else Transient
    return kind(f"{what} could not be fetched: {error.reason}")
