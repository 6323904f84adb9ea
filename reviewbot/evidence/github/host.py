"""Which GitHub to ask, and with which token."""

import os
import subprocess
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from reviewbot.errors import InputError

PUBLIC_SERVER = "https://github.com"
PUBLIC_API = "https://api.github.com"
GH_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class GitHubHost:
    server: str = PUBLIC_SERVER
    api: str = PUBLIC_API
    graphql: str = f"{PUBLIC_API}/graphql"
    token: str | None = field(default=None, repr=False)


def find_host() -> GitHubHost:
    """The addresses that Actions sets. One that is missing follows from the others, so that a
    token meant for an enterprise server never goes to github.com."""
    server, api = find_server(), _address("GITHUB_API_URL")
    if not api:
        api = PUBLIC_API if server == PUBLIC_SERVER else f"{server}/api/v3"
    if urlsplit(api).scheme not in ("http", "https") or not urlsplit(api).hostname:
        raise InputError(f"GITHUB_API_URL must be an http(s) URL, not `{api}`")
    graphql = _address("GITHUB_GRAPHQL_URL") or f"{api.removesuffix('/v3')}/graphql"
    return GitHubHost(server, api, graphql, find_token(server))


def find_server() -> str:
    api = _address("GITHUB_API_URL")
    implied = PUBLIC_SERVER if api in ("", PUBLIC_API) else api.removesuffix("/api/v3")
    return _address("GITHUB_SERVER_URL") or implied


def _address(name: str) -> str:
    return os.environ.get(name, "").strip().rstrip("/")


def find_token(server: str) -> str | None:
    token = (
        os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN") or _ask_gh(server)
    ).strip()
    # An HTTP library would quote such a token in its error.
    if not (token.isascii() and token.isprintable()):
        raise InputError("the GitHub token holds characters that no token has")
    return token or None


def _ask_gh(server: str) -> str:
    command = ["gh", "auth", "token", "--hostname", urlsplit(server).netloc]
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=GH_TIMEOUT_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return ""
