"""How a launch differs from one documented command, and how much that matters."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reviewbot.cookbook.model import Mention, same_checkpoint
from reviewbot.cookbook.profile import Profile, Subject
from reviewbot.launch.flags.model import Setting
from reviewbot.location import Location
from reviewbot.policy.section import Severity

Kind = Literal["added", "changed", "omitted"]
Excuse = Literal["prose", "drift", "prescribed-draft"]

_MILDEST_FIRST: tuple[Severity, ...] = ("pass", "warn", "fail")
_PLACEHOLDER = re.compile(r"\$\{?\w+\}?|<[^<>]+>|\{\{\w+\}\}")


@dataclass(frozen=True)
class RecipeDifference:
    name: str
    kind: Kind
    ours: Setting | None
    theirs: Setting | None
    # By its class alone, and after excuses.
    weight: Severity
    severity: Severity
    excuse: Excuse | None = None
    # Where the page's text offers the value, or advises against it.
    offered_at: Location | None = None
    opposed_at: Location | None = None
    # The setting that this one merely accompanies.
    lead: str = ""

    @property
    def is_left_open(self) -> bool:
        """The page has a placeholder, so only a reader can tell which values it means."""
        return bool(self.theirs and _PLACEHOLDER.fullmatch(self.theirs.value))

    def excused(self, excuse: Excuse, at_worst: Severity) -> "RecipeDifference":
        return replace(self, excuse=excuse, severity=mildest(self.severity, at_worst))


def mildest(*severities: Severity) -> Severity:
    return min(severities, key=_MILDEST_FIRST.index)


def differences(ours: Profile, theirs: Profile, subject: Subject) -> Iterator[RecipeDifference]:
    for name in sorted(ours.chosen | theirs.chosen):
        own, other = ours.given.get(name), theirs.given.get(name)
        if own and other and _agree(own, other, subject):
            continue
        is_documented = name in theirs.chosen
        if other and not subject.can_run(other):
            other, is_documented = None, False
            if name not in ours.chosen:
                continue
        kind: Kind = "changed"
        if not is_documented:
            kind = "added"
        elif name not in ours.chosen:
            kind = "omitted"
        weight: Severity = getattr(subject.class_of(name), kind)
        if weight != "pass":
            yield RecipeDifference(name, kind, own, other, weight, weight)


def with_contradiction(
    difference: RecipeDifference,
    subject: Subject,
    for_role: Sequence[Setting],
    for_gpu: Iterable[Setting],
) -> RecipeDifference:
    """The last two are the values that the page's own commands give the setting."""
    own, graded = difference.ours, subject.class_of(difference.name)
    if difference.kind == "omitted" or not own or not graded:
        return difference
    documented = [one for one in (difference.theirs, *for_role) if one and subject.can_run(one)]
    if not any(map(subject.can_run, for_role)) or any(_agree(own, s, subject) for s in for_gpu):
        return difference
    weight = max(difference.weight, graded.contradicted, key=_MILDEST_FIRST.index)
    return replace(difference, theirs=documented[0], weight=weight, severity=weight)


def with_excuses(
    difference: RecipeDifference,
    subject: Subject,
    advice: Sequence[tuple[Mention, Setting]],
    prescribed: Collection[str],
) -> RecipeDifference:
    """`advice` is what the page's text says of this setting; `prescribed` names settings."""
    allowances, own = subject.policy.cookbook.allowances, difference.ours
    if difference.kind == "omitted" or not own:
        return difference
    if difference.name in prescribed:
        return difference.excused("prescribed-draft", allowances.prescribed_draft)
    agreeing = [(mention, said) for mention, said in advice if _agree(own, said, subject)]
    if opposed := [said for mention, said in agreeing if mention.advised_against]:
        return replace(difference, opposed_at=opposed[0].where)
    if not agreeing and _any_value_will_do(own, subject):
        agreeing = [(m, said) for m, said in advice if said.on and not m.advised_against]
    if agreeing:
        offered = replace(difference, offered_at=agreeing[0][1].where)
        return offered.excused("prose", allowances.prose)
    return difference


def accompanied(
    found: Iterable[RecipeDifference], subject: Subject
) -> tuple[RecipeDifference, ...]:
    """A companion that comes or goes with its lead is no worse than the lead."""
    by_name = {difference.name: difference for difference in found}
    for name, companions in subject.policy.cookbook.companions.items():
        lead = by_name.get(name)
        for one in filter(None, map(by_name.get, companions)):
            if lead and lead.kind == one.kind != "changed":
                severity = mildest(one.severity, lead.severity)
                by_name[one.name] = replace(one, lead=name, severity=severity)
    return tuple(by_name.values())


def distance(found: Sequence[RecipeDifference]) -> tuple[int, ...]:
    """Smaller is closer."""
    leading = [difference for difference in found if not difference.lead]
    return (
        sum(difference.severity == "fail" for difference in leading),
        sum(difference.weight == "fail" for difference in leading),
        sum(1 if difference.kind == "changed" else 2 for difference in found),
    )


def _agree(ours: Setting, theirs: Setting, subject: Subject) -> bool:
    if ours.value == theirs.value:
        return True
    if _PLACEHOLDER.fullmatch(theirs.value):
        return _any_value_will_do(ours, subject)
    is_checkpoint = ours.name in subject.policy.flags.checkpoints
    return is_checkpoint and same_checkpoint(ours.value, theirs.value)


def _any_value_will_do(setting: Setting, subject: Subject) -> bool:
    """So it is for a degree, such as a size, and not for a choice, such as a backend."""
    graded = subject.class_of(setting.name)
    return bool(graded and "fail" not in (graded.changed, graded.contradicted))
