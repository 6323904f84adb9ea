"""A trainer's veto is prose, so it is quoted for a maintainer to judge its scope."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewbot.benchmarks.models.model import Quote
from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, ask_maintainer, warn
from reviewbot.facts.core import Facts
from reviewbot.facts.models import model_list
from reviewbot.facts.scope import affected
from reviewbot.patterns import fits
from reviewbot.policy.accuracy import ACCURACY, AccuracyPolicy
from reviewbot.text import shortened

_WORD = re.compile(r"[a-z0-9]+(?:\.[0-9][a-z0-9]*)*")
_REMOVE = "Remove whatever lies in its scope"


def has_veto_section(facts: Facts) -> bool:
    return bool(_sections(facts))


def recorded_vetoes(facts: Facts) -> Iterator[Finding]:
    """What MODELS.md says under its veto heading about an affected model."""
    passages = [passage for section in _sections(facts) for passage in section]
    for item in affected(facts):
        for text, where in () if _has_own_limits(facts, item.point) else passages:
            if _names(facts, text, item.point):
                prefix = item.point.model_prefix
                message = f"MODELS.md records a veto for `{prefix}`: “{shortened(text, 400)}”"
                fix = (
                    f"{ask_maintainer(ACCURACY, _REMOVE)} A rule for this model under the "
                    f"policy's `checks.{ACCURACY}.limits` would settle it."
                )
                found = warn(
                    "recorded-veto", f"{prefix} {text}", message, fix, where, (item.point,)
                )
                yield replace(found, needs_maintainer=True, inherited=not item.submitted)


def _sections(facts: Facts) -> list[tuple[Quote, ...]]:
    heading = facts.policy.of(AccuracyPolicy).veto.heading
    return [text for title, text in model_list(facts).sections if heading.search(title.lower())]


def _has_own_limits(facts: Facts, point: Point) -> bool:
    rules = facts.policy.checks[ACCURACY].limits.values()
    return any("*" not in rule.models and fits(point.model_prefix, rule.models) for rule in rules)


def _names(facts: Facts, text: str, point: Point) -> bool:
    """By whole words, so that Kimi-K3 is not found in Kimi-K3.1."""
    model = model_list(facts).model(point.model_prefix)
    names = filter(None, (point.model_prefix, model.name if model else ""))
    return any(_words(name) in _words(text) for name in names)


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "
