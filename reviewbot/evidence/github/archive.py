"""Downloading an artifact and reading the JSON files in it. Its author is not trusted."""

import io
import json
import math
import zipfile
import zlib
from time import monotonic
from typing import Any

from reviewbot.errors import Unreadable
from reviewbot.evidence.github.api import TIMEOUT_SECONDS, Api, Refused
from reviewbot.evidence.github.port import Artifact
from reviewbot.evidence.retry import Transient, retried

MAX_ARTIFACT_BYTES = 32 * 1024 * 1024
MAX_UNPACKED_BYTES = 64 * 1024 * 1024
MAX_ARTIFACT_FILES = 2_000
MAX_JSON_DEPTH = 64
MAX_DOWNLOAD_SECONDS = 120


def read_artifact(api: Api, repository: str, artifact: Artifact) -> dict[str, Any]:
    path = f"/repos/{repository}/actions/artifacts/{artifact.id}/zip"
    try:
        if artifact.expired:
            raise Unreadable("has expired")
        if artifact.size > MAX_ARTIFACT_BYTES:
            raise _too_large()
        return json_files(retried(lambda: _download(api, path)))
    except Unreadable as error:
        raise type(error)(f"the artifact `{artifact.name}` {error.reason}") from None


def json_files(archive: bytes) -> dict[str, Any]:
    """Each `*.json` member, parsed, by path. Nothing is written to disk."""
    found, room = {}, MAX_UNPACKED_BYTES
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            if len(zipped.infolist()) > MAX_ARTIFACT_FILES:
                raise Unreadable(f"holds more than the limit of {MAX_ARTIFACT_FILES:,} files")
            members = [member for member in zipped.infolist() if member.filename.endswith(".json")]
            for member in sorted(members, key=lambda member: member.filename):
                # Python can only bound how much these two methods unpack at a time.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Unreadable("is packed by a method that GitHub does not use")
                room -= member.file_size
                if room < 0:
                    limit = MAX_UNPACKED_BYTES // 2**20
                    raise Unreadable(f"unpacks to more than the limit of {limit} MiB")
                with zipped.open(member) as opened:
                    found[member.filename] = _parsed(opened.read(member.file_size), member.filename)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Unreadable("is not a readable zip file") from None
    return found


def _parsed(content: bytes, name: str) -> Any:
    try:
        return _plain(json.loads(content), MAX_JSON_DEPTH)
    except RecursionError:
        raise Unreadable(f"nests `{name}` past the limit of {MAX_JSON_DEPTH} levels") from None
    except ValueError:
        raise Unreadable(f"holds `{name}`, which is not JSON") from None


def _plain(value: Any, depth: int) -> Any:
    """`value` with None for the NaN and infinities that Python's own JSON writer lets through."""
    if depth < 0:
        raise RecursionError
    if isinstance(value, dict):
        return {key: _plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, depth - 1) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _download(api: Api, path: str) -> bytes:
    import requests

    try:
        # The address is good for a minute, so each attempt asks for a new one.
        return _fetch_without_token(_storage_address(api, path))
    except requests.RequestException:
        # The error quotes the address, which is a credential.
        raise Transient("could not be downloaded from GitHub's storage") from None


def _storage_address(api: Api, path: str) -> str:
    try:
        return api.send("GET", path).headers.get("location", "")
    except Unreadable as error:
        if isinstance(error, Refused) and error.status == 410:
            raise Unreadable("has expired") from None
        raise type(error)(f"could not be downloaded: {error.reason}") from None


def _fetch_without_token(address: str) -> bytes:
    import requests

    content, deadline = bytearray(), monotonic() + MAX_DOWNLOAD_SECONDS
    # An `auth` that does nothing keeps requests from sending what ~/.netrc holds.
    with requests.get(address, auth=lambda r: r, stream=True, timeout=TIMEOUT_SECONDS) as reply:
        reply.raise_for_status()
        for chunk in reply.iter_content(64 * 1024):
            content += chunk
            if len(content) > MAX_ARTIFACT_BYTES:
                raise _too_large()
            if monotonic() > deadline:
                raise requests.Timeout
    return bytes(content)


def _too_large() -> Unreadable:
    return Unreadable(f"is larger than the limit of {MAX_ARTIFACT_BYTES // 2**20} MiB")
