"""The formats in which a verdict is printed."""

from collections.abc import Sequence
from dataclasses import replace

from reviewbot.engine.steps import Step
from reviewbot.engine.verdict import Verdict
from reviewbot.report.json import verdict_json
from reviewbot.report.markdown import verdict_comment
from reviewbot.report.sarif import verdict_sarif
from reviewbot.report.text import verdict_text


def render(verdict: Verdict, format_name: str, steps: Sequence[Step] = ()) -> str:
    """`steps` are the gate's. A program finds their causes among the notices."""
    if format_name in ("json", "sarif"):
        return verdict_json(verdict) if format_name == "json" else verdict_sarif(verdict)
    causes = {step.cause for step in steps}
    told = replace(verdict, notices=tuple(each for each in verdict.notices if each not in causes))
    write = verdict_text if format_name == "text" else verdict_comment
    return write(told, steps=steps)
