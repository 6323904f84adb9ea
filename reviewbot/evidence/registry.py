"""Whether a container image exists, asked anonymously through the OCI distribution API."""

import re
from collections.abc import Mapping
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.retry import Transient, retried
from reviewbot.evidence.shapes import Shape, WrongShape, parsed
from reviewbot.policy.consistency import Registry

if TYPE_CHECKING:
    from requests import PreparedRequest, Response, Session

TIMEOUT_SECONDS = 10
PAUSE_SECONDS = 0.2
MAX_TOKEN_BYTES = 64 * 1024

_DOCKER_HUB = "docker.io"
_DOCKER_HUB_ALIASES = ("", "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com")
_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_NAME = re.compile(
    rf"(?P<repository>{_PART}(?:/{_PART})*)(?::(?P<tag>\w[\w.-]{{0,127}}))?"
    r"(?:@(?P<digest>sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}))?",
    re.ASCII,
)
_ENROOT_DIGEST = re.compile(r"^([^:@]+):(?=sha\d+:)")
_CHALLENGE = re.compile(r'(\w+)="([^"]*)"')
# A registry answers 404 for a manifest of a kind that the client does not accept.
_MANIFESTS = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)


class Image(NamedTuple):
    host: str
    repository: str
    # The digest if there is one, since that is what gets pulled; else the tag.
    reference: str


class Presence(StrEnum):
    FOUND = "found"
    MISSING = "missing"
    # Registries answer alike for a private repository and for one that does not exist.
    DENIED = "denied"


class _Grant(Shape):
    token: str = ""
    access_token: str = ""


def parse_image(written: str) -> Image | None:
    """None for text that is no image's name. Enroot has `#` after the host, `:` for `@`."""
    name = written.removeprefix("docker://").replace("#", "/", 1)
    host, slash, rest = name.partition("/")
    if not (slash and ("." in host or ":" in host or host == "localhost")):
        host, rest = "", name
    if not (parts := _NAME.fullmatch(_ENROOT_DIGEST.sub(r"\1@", rest))):
        return None
    host, repository = host.lower(), parts["repository"]
    host = _DOCKER_HUB if host in _DOCKER_HUB_ALIASES else host
    if host == _DOCKER_HUB and "/" not in repository:
        repository = f"library/{repository}"
    return Image(host, repository, parts["digest"] or parts["tag"] or "latest")


def presence(outside: Outside, image: Image, registries: Mapping[str, Registry]) -> Presence:
    """Raises `Skipped` offline, and `Unreadable` when the registry is unlisted or fails."""

    def fetch() -> Presence:
        if outside.offline:
            raise Skipped("offline, so no registry was asked whether the new images exist")
        if image.host not in registries:
            raise Unreadable(f"`{image.host}` is not in the policy's `consistency.registries`")
        return retried(lambda: _ask(image, registries[image.host]), PAUSE_SECONDS)

    return outside.ledger.ask(f"registry {' '.join(image)}", fetch, Presence)


def _ask(image: Image, registry: Registry) -> Presence:
    from requests import RequestException, Session

    url = f"{registry.url.rstrip('/')}/v2/{image.repository}/manifests/{image.reference}"
    headers = {"Accept": ", ".join(_MANIFESTS)}
    try:
        with Session() as session:
            # Stay anonymous: with no `auth` at all, requests would send what `~/.netrc` holds.
            session.auth = lambda request: request
            # Nor may a redirect bring that back. On its way to another host, it loses the token.
            session.rebuild_auth = _without_token_elsewhere  # type: ignore[method-assign]
            # A HEAD request does not count against Docker Hub's pull limit.
            head = partial(session.head, url, timeout=TIMEOUT_SECONDS, allow_redirects=True)
            reply = head(headers=headers)
            if reply.status_code == 401 and (token := _token(session, reply, image, registry)):
                headers["Authorization"] = f"Bearer {token}"
                reply = head(headers=headers)
    except RequestException:
        raise Transient(f"the registry `{image.host}` could not be reached") from None
    if _is_denied(reply):
        return Presence.DENIED
    if reply.status_code == 404:
        return Presence.MISSING
    _require_success(reply, image)
    return Presence.FOUND


def _without_token_elsewhere(prepared_request: "PreparedRequest", response: "Response") -> None:
    if urlsplit(prepared_request.url or "")[:2] != urlsplit(response.url)[:2]:
        prepared_request.headers.pop("Authorization", None)


def _token(session: "Session", refusal: "Response", image: Image, registry: Registry) -> str:
    """An anonymous pull token; empty when the registry gives none."""
    scheme, _, rest = refusal.headers.get("WWW-Authenticate", "").partition(" ")
    challenge = dict(_CHALLENGE.findall(rest))
    if scheme.lower() != "bearer" or "realm" not in challenge:
        return ""
    own = urlsplit(registry.url)
    origins = tuple(f"{own.scheme}://{host}/" for host in (own.netloc, *registry.token_hosts))
    if not challenge["realm"].startswith(origins):
        raise Unreadable(f"`{image.host}` issues tokens from a host that the policy does not list")
    query = {"scope": f"repository:{image.repository}:pull", "service": challenge.get("service")}
    with session.get(
        challenge["realm"],
        params=query,
        timeout=TIMEOUT_SECONDS,
        allow_redirects=False,
        stream=True,
    ) as reply:
        if _is_denied(reply):
            return ""
        _require_success(reply, image)
        body = b""
        for chunk in reply.iter_content(MAX_TOKEN_BYTES):
            if len(body := body + chunk) > MAX_TOKEN_BYTES:
                break
    try:
        grant = parsed(body, _Grant)
    except WrongShape:
        raise ServiceError(f"the registry `{image.host}` sent an unreadable token") from None
    return grant.token or grant.access_token


def _is_denied(reply: "Response") -> bool:
    return reply.status_code in (401, 403)


def _require_success(reply: "Response", image: Image) -> None:
    if (status := reply.status_code) != 200:
        failure = Transient if status >= 500 else ServiceError if status == 429 else Unreadable
        raise failure(f"the registry `{image.host}` answered HTTP {status}")
