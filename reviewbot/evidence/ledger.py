"""One door for every question to the outside, so that a verdict can be saved and replayed."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from pydantic_core import to_jsonable_python

from reviewbot.errors import BrokenFile, ServiceError, Skipped, Unreadable
from reviewbot.evidence.shapes import converted
from reviewbot.location import Location

T = TypeVar("T")

_FAILURES = {kind.__name__: kind for kind in (Unreadable, BrokenFile, ServiceError, Skipped)}


@dataclass(frozen=True)
class Ledger:
    """Answers by question, as JSON data. A sealed ledger asks nobody."""

    answers: dict[str, dict[str, Any]] = field(default_factory=dict)
    sealed: bool = False
    # The questions that a sealed ledger could not answer. What needs one is skipped.
    lacking: set[str] = field(default_factory=set)

    def ask(self, question: str, fetch: Callable[[], T], shape: Any) -> T:
        """What `fetch` returned or raised the first time.

        `shape` is the type that it returns. `dict` stands for JSON data that is kept as it is,
        since an artifact may hold lone surrogates, which pydantic refuses.
        """
        if question not in self.answers:
            if self.sealed:
                self.lacking.add(question)
                raise Skipped(f"the bundle does not hold the answer to `{question}`")
            self.answers[question] = _answer(fetch, shape)
        answer = self.answers[question]
        if "failure" in answer:
            where = Location(*answer["where"]) if answer.get("where") else None
            raise _FAILURES[answer["failure"]](answer["reason"], where)
        return cast(T, answer["value"] if shape is dict else converted(answer["value"], shape))


def _answer(fetch: Callable[[], object], shape: Any) -> dict[str, Any]:
    try:
        value = fetch()
    except (Unreadable, Skipped) as error:
        kind = next(kind.__name__ for kind in type(error).__mro__ if kind.__name__ in _FAILURES)
        return {"failure": kind, "reason": error.reason, "where": error.where}
    if isinstance(value, bytes):
        # pydantic would write the URL-safe alphabet, and bundles have the standard one.
        return {"value": b64encode(value).decode()}
    return {"value": value if shape is dict else to_jsonable_python(value)}
