"""Rule 20: a technique that may cost accuracy comes with evidence, and no trainer vetoes it."""

from collections.abc import Iterator

from reviewbot.engine.finding import Finding, ask_maintainer, hold
from reviewbot.engine.rules import rules_for
from reviewbot.engine.servers import PointServer, each_server, point_servers
from reviewbot.engine.techniques import technique_finding, techniques_in
from reviewbot.escape import code
from reviewbot.facts.core import Facts
from reviewbot.facts.models import accuracy_in_force
from reviewbot.facts.scope import affected
from reviewbot.patterns import fits
from reviewbot.policy.accuracy import AccuracyPolicy, Technique
from reviewbot.text import listed

from .veto import has_veto_section, recorded_vetoes

TITLE = "Accuracy"
NOT_APPLICABLE = "No launch is affected, or MODELS.md has no accuracy policy."
PASSED = "No launch uses a technique that needs accuracy evidence."
CODES = {
    "no-evidence": "A technique that risks accuracy has no evidence.",
    "evidence-linked": "Linked evidence waits to be judged.",
    "lowered-checkpoint": "A checkpoint's name suggests such a technique.",
    "recorded-veto": "`MODELS.md` records a trainer's veto.",
    "reported-veto": "The sign-off speaks of a trainer's veto.",
}


def applies(facts: Facts) -> bool:
    return bool(affected(facts)) and (accuracy_in_force(facts) or has_veto_section(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    if accuracy_in_force(facts):
        yield from _techniques(facts)
    yield from recorded_vetoes(facts)
    if facts.signoff:
        from reviewbot.engine.vetoes import reported_veto

        yield from filter(None, [reported_veto(facts, "accuracy")])


def details(facts: Facts) -> Iterator[str]:
    """Also where only the checklist asks about them, since the signer ticks that box."""
    from reviewbot.facts.accuracy import linked_evidence
    from reviewbot.facts.signoff import template

    is_asked = facts.policy.of(AccuracyPolicy).heading.search(template(facts).text.lower())
    if not (affected(facts) and (is_asked or accuracy_in_force(facts))):
        return
    found: dict[str, dict[str, None]] = {}
    for item in affected(facts):
        for server in point_servers(item.head, facts.policy.flags):
            for use in techniques_in(facts, server):
                default = " (the image's default)" if use.setting.kind == "image" else ""
                found.setdefault(use.technique.title, {})[code(str(use.setting)) + default] = None
            for technique in _built_in(facts, server):
                found.setdefault(technique.title, {})[code(item.point.model)] = None
    for title, settings in found.items():
        yield f"Uses {title}: {listed(settings)}"
    if found and not linked_evidence(facts):
        yield "Accuracy evidence: TODO"


@each_server
def _techniques(facts: Facts, server: PointServer) -> Iterator[Finding]:
    for technique in facts.policy.of(AccuracyPolicy).techniques.values():
        for name, _ in rules_for(technique.limits, server, facts.as_of):
            yield from server.doubts_about(name)
    uses = list(techniques_in(facts, server))
    yield from (technique_finding(facts, use) for use in uses)
    for technique in _built_in(facts, server):
        if all(use.technique is not technique for use in uses):
            model, where = server.point.model, server.point.entry.at("model")
            message = f"By its name, `{model}` is stored with {technique.title}."
            fix = f"If it is, link accuracy evidence in the sign-off. {ask_maintainer('accuracy')}"
            yield hold("lowered-checkpoint", model, message, fix, where)


def _built_in(facts: Facts, server: PointServer) -> list[Technique]:
    techniques = facts.policy.of(AccuracyPolicy).techniques.values()
    return [one for one in techniques if fits(server.point.model.lower(), one.checkpoints)]
