"""Published results, from the dashboard's public API."""

from collections.abc import Collection, Mapping
from datetime import date
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.retry import Transient, retried
from reviewbot.evidence.shapes import Shape, WrongShape, converted, parsed

if TYPE_CHECKING:
    from requests import Response

TIMEOUT_SECONDS = 15
MAX_SECONDS = 60
MAX_BYTES = 64 * 2**20


class _Row(Shape):
    model: str
    hardware: str
    framework: str
    precision: str
    spec_method: str
    decode_tp: int
    decode_ep: int
    decode_dp_attention: bool
    conc: int | None
    date: date
    run_url: str | None
    metrics: dict[str, Any]


class EvalRow(_Row):
    task: str


class BenchmarkRow(_Row):
    disagg: bool
    is_multinode: bool
    prefill_tp: int
    prefill_ep: int
    prefill_dp_attention: bool
    prefill_num_workers: int
    decode_num_workers: int
    isl: int | None
    osl: int | None
    image: str | None
    # Earlier versions of the dashboard lack these.
    benchmark_type: str | None = None
    offload_mode: str | None = None
    recipe_fingerprint: str | None = None


Row = TypeVar("Row", bound=_Row)


def evaluations(outside: Outside, url: str, models: Collection[str]) -> tuple[EvalRow, ...]:
    """Those of every date. Raises `Skipped` offline, and `Unreadable` for any other failure."""
    question = f"dashboard evaluations of {' '.join(sorted(models))}"
    return _ask(outside, question, f"{url.rstrip('/')}/api/v1/evaluations", {}, models, EvalRow)


def benchmarks(
    outside: Outside, url: str, name: str, model: str, day: date | None = None
) -> tuple[BenchmarkRow, ...]:
    """The newest run of each curve, up to `day`. `name` is a display name, and may be unknown."""
    query = {"model": name} | ({"date": day.isoformat()} if day else {})
    question = f"dashboard benchmarks of {model} under {' until '.join(query.values())}"
    route = f"{url.rstrip('/')}/api/v1/benchmarks"
    return _ask(outside, question, route, query, [model], BenchmarkRow)


def _ask(
    outside: Outside,
    question: str,
    route: str,
    query: Mapping[str, str],
    models: Collection[str],
    shape: type[Row],
) -> tuple[Row, ...]:
    if outside.offline:
        raise Skipped("offline, so nothing was compared with the published results")
    rows = tuple[shape, ...]  # type: ignore[valid-type]

    def fetch() -> tuple[Row, ...]:
        try:
            found = parsed(retried(lambda: _get(route, query)), list[dict[str, Any]])
            # Other models' rows stay out of the bundle. One that names no model is at fault.
            named = ((row, row.get("model")) for row in found)
            return converted([r for r, m in named if not isinstance(m, str) or m in models], rows)
        except WrongShape as error:
            raise Unreadable(f"the dashboard's answer has an unknown shape: {error}") from None

    return outside.ledger.ask(question, fetch, rows)


def _get(route: str, query: Mapping[str, str]) -> bytes:
    import requests

    try:
        with requests.get(
            route,
            query,
            # Stay anonymous: with no `auth` at all, requests would send what `~/.netrc` holds.
            auth=lambda request: request,
            allow_redirects=False,
            stream=True,
            timeout=TIMEOUT_SECONDS,
        ) as reply:
            # This is how it says that it does not know a model.
            return b"[]" if query and reply.status_code == 400 else _body(reply)
    except requests.RequestException:
        raise Transient("the dashboard could not be reached") from None


def _body(reply: "Response") -> bytes:
    if (status := reply.status_code) != 200:
        reason, wait = f"the dashboard answered HTTP {status}", reply.headers.get("Retry-After", "")
        if status in (408, 429) or status >= 500:
            raise Transient(reason, float(wait) if wait.isdecimal() else None)
        raise Unreadable(reason)
    body, deadline = bytearray(), monotonic() + MAX_SECONDS
    for chunk in reply.iter_content(2**16):
        body += chunk
        if len(body) > MAX_BYTES:
            raise Unreadable(f"the dashboard's answer is past the limit of {MAX_BYTES:,} bytes")
        if monotonic() > deadline:
            raise ServiceError(f"the dashboard took more than the limit of {MAX_SECONDS} seconds")
    return bytes(body)
