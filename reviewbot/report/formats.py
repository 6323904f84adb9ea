"""The formats in which a verdict is printed."""

from collections.abc import Callable

from reviewbot.engine.verdict import Verdict
from reviewbot.report.json import verdict_json
from reviewbot.report.markdown import verdict_comment
from reviewbot.report.sarif import verdict_sarif
from reviewbot.report.text import verdict_text

_RENDERERS: dict[str, Callable[[Verdict], str]] = {
    "text": verdict_text,
    "markdown": verdict_comment,
    "json": verdict_json,
    "sarif": verdict_sarif,
}


def render(verdict: Verdict, format_name: str) -> str:
    return _RENDERERS[format_name](verdict)
