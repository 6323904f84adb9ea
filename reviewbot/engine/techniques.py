"""Accuracy-sensitive techniques, which `accuracy` and `architecture` report alike."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewbot.benchmarks.jobs import is_video
from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, ask_maintainer, graded, warn
from reviewbot.engine.rules import breaking, rules_for
from reviewbot.engine.servers import PointServer
from reviewbot.engine.settings import described, unknown_value
from reviewbot.facts.core import Facts
from reviewbot.facts.overrides import config_key, is_native
from reviewbot.launch.flags.model import Setting
from reviewbot.patterns import fits
from reviewbot.policy.accuracy import ACCURACY, AccuracyPolicy, Technique
from reviewbot.policy.limits import Rule
from reviewbot.text import shortened


class Use(NamedTuple):
    # The technique's key in the policy.
    name: str
    technique: Technique
    rule: Rule
    setting: Setting
    point: Point


def techniques_in(facts: Facts, server: PointServer) -> Iterator[Use]:
    """Each setting once. The suites are for language models, so video has none."""
    point, seen = server.point, set()
    techniques = {} if is_video(point) else facts.policy.of(AccuracyPolicy).techniques
    for key, technique in techniques.items():
        for name, rule in rules_for(technique.limits, server, facts.as_of):
            for setting in breaking(name, rule, server):
                if not (
                    setting.name in seen or is_native(setting, point, facts.policy.architecture)
                ):
                    seen.add(setting.name)
                    yield Use(key, technique, rule, setting, point)


def technique_finding(facts: Facts, use: Use) -> Finding:
    """No tolerance is set, so only a maintainer can judge what the sign-off links."""
    # The parser is slow to import, and most launches use no such technique.
    from reviewbot.facts.accuracy import linked_evidence

    setting, rule = use.setting, use.rule
    if not setting.known:
        return unknown_value(setting, f", perhaps one that {rule.effect}")
    suites = facts.policy.of(AccuracyPolicy).evidence.suites.items()
    fitting = [text for models, text in suites if fits(use.point.model_prefix, [models])]
    suite = fitting[-1] if fitting else "the accuracy suite"
    subject, where = setting.canonical, setting.where
    does = f"{described(setting)} {rule.effect}."
    if evidence := linked_evidence(facts, (use.name, config_key(setting))):
        message = f"{does} The sign-off links evidence: “{shortened(evidence, 400)}”"
        fix = f"It must show {suite} in all three arms. {ask_maintainer(ACCURACY)}"
        return warn(
            "evidence-linked", subject, message, fix, where, needs_maintainer=True, owner=ACCURACY
        )
    message = f"{does} No evidence is linked for {use.technique.title}."
    fix = (
        f"{rule.fix.rstrip('.') or f'Remove `{setting.spelling}`'}, or add `Accuracy evidence: "
        f"<link>` to the sign-off's details: scripts, logs and scores of {suite} for the "
        "full-precision weights, the checkpoint, and the checkpoint with this technique."
    )
    return graded(rule.severity, "no-evidence", subject, message, fix, where, owner=ACCURACY)
