"""One file that holds a question to reviewbot, all the evidence that it read, and its verdict."""

import gzip
import json
import zlib
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic import StrictBool, StrictInt, ValidationError

from reviewbot.errors import InputError
from reviewbot.evidence.shapes import Shape, WrongShape
from reviewbot.location import Location

KIND = "reviewbot evidence"
# Raise it only for a change that an earlier reader would misread, and keep reading the old ones.
VERSION = 1
MAX_BUNDLE_BYTES = 512 * 1024 * 1024

_GZIP = b"\x1f\x8b"


class Request(Shape):
    """All that decides a verdict, besides the evidence."""

    repository: str
    number: StrictInt
    as_of: date
    # The key of the sign-off to report on. Without it, the one that decides the gate.
    comment: str | None = None
    policy: str | None = None
    only: tuple[str, ...] | None = None
    offline: StrictBool = False
    # Whether a person asks, whose token may not be allowed to read all that the gate's can.
    preview: StrictBool = False
    # Workflow runs to read by id, since GitHub's lists can lack the newest.
    runs: tuple[StrictInt, ...] = ()


class Bundle(Shape):
    kind: str = KIND
    version: StrictInt = VERSION
    # The release of reviewbot that wrote it.
    release: str
    request: Request
    # The JSON report, which stays the record when later releases judge otherwise.
    verdict: dict[str, Any]
    answers: dict[str, dict[str, Any]]


class _Failure(Shape):
    failure: Literal["Unreadable", "BrokenFile", "ServiceError", "Skipped"]
    reason: str
    where: Location | None = None


def require_replaceable(path: Path) -> None:
    """Raises `InputError` where saving a bundle would destroy something else."""
    if path.exists() and (not path.is_file() or path.stat().st_size):
        try:
            is_bundle = path.is_file() and bool(_bundle_data(path))
        except InputError:
            is_bundle = False
        if not is_bundle:
            raise InputError(
                "exists, and is not an evidence bundle to replace", Location(str(path))
            )


def write_bundle(path: Path, bundle: Bundle) -> None:
    """Whole or not at all."""
    require_replaceable(path)
    # Python's own writer, since an artifact may hold lone surrogates and huge integers.
    request = bundle.request.model_dump(exclude_unset=True)
    text = json.dumps(dict(bundle, request=request), default=date.isoformat)
    place = path.resolve()
    try:
        with TemporaryDirectory(dir=place.parent, prefix=".reviewbot-") as folder:
            partial = Path(folder, "bundle")
            partial.write_bytes(gzip.compress(text.encode(), compresslevel=6, mtime=0))
            partial.replace(place)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Location(str(path))) from None


def read_bundle(path: Path) -> Bundle:
    """Packed or not. Raises `InputError`."""
    where = Location(str(path))
    data = _bundle_data(path)
    if data.get("version") not in range(1, VERSION + 1):
        newer = f"is a bundle of version {data.get('version')}, and this release reads up to"
        raise InputError(f"{newer} {VERSION}. Upgrade reviewbot.", where)
    try:
        bundle = Bundle.model_validate(data)
        for answer in bundle.answers.values():
            if "value" not in answer:
                _Failure.model_validate(answer)
    except ValidationError as error:
        raise InputError(f"is a damaged bundle: {WrongShape(error)}", where) from None
    return bundle


def _bundle_data(path: Path) -> dict[str, Any]:
    where = Location(str(path))
    try:
        data = json.loads(_unpacked(path))
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError):
        raise InputError("is not an evidence bundle, or is damaged", where) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", where) from None
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise InputError("is not an evidence bundle", where)
    return data


def _unpacked(path: Path) -> bytes:
    with path.open("rb") as file:
        source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
        content = bytearray()
        while chunk := source.read(2**20):
            content += chunk
            if len(content) > MAX_BUNDLE_BYTES:
                limit = f"the limit of {MAX_BUNDLE_BYTES // 2**20} MiB"
                raise InputError(f"unpacks to more than {limit}", Location(str(path)))
    return bytes(content)
