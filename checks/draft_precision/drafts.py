"""The drafts that a pull request runs, how they are stored, and what the sign-off says of them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from reviewbot.benchmarks.golden import golden_of
from reviewbot.benchmarks.point import Point
from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence.hub import Stored, Weights, stored_tensors
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.drafts.model import Drafter, drafters_of
from reviewbot.facts.scope import affected
from reviewbot.facts.signoff import signoff
from reviewbot.launch.flags.checkpoints import is_hub_id
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.injection import drafting_of
from reviewbot.launch.speculation import speculation_of
from reviewbot.paths import last_part
from reviewbot.unknown import spelled

from .formats import (
    bits_in,
    formats_in,
    stored_formats,
    stored_text,
    without_formats,
)
from .lowering import Shipped
from .settings import DraftRules
from .statements import main_part, read_statements

MAX_CHECKPOINTS = 24

_MEASURED_DRAFT = re.compile(r"\bdraft: [\"']?([\w.-]+/[\w.-]+)")


@dataclass(frozen=True)
class StoredDraft:
    """One set of draft weights, with the first server that loads it."""

    drafter: Drafter
    points: tuple[Point, ...]
    # What the hub's headers say, or why they were not read.
    stored: Stored | Skipped | Unreadable


@fact
def drafts(facts: Facts) -> dict[Weights | str, StoredDraft]:
    """By their place on the hub, or by their folder where that is not known."""
    users: dict[Weights | str, list[Drafter]] = {}
    for item in affected(facts):
        for drafter in drafters_of(item.head, facts.policy):
            users.setdefault(_key(drafter), []).append(drafter)
    found: dict[Weights | str, StoredDraft] = {}
    for key, same in users.items():
        points = tuple(dict.fromkeys(drafter.point for drafter in same))
        found[key] = StoredDraft(same[0], points, _stored(facts, key, found.values()))
    return found


@fact
def statements(facts: Facts) -> dict[str, str]:
    """What the sign-off says about its drafts, by the names in the policy's `statements`."""
    return read_statements(signoff(facts).details, facts.policy.of(DraftRules).statements)


def stated_formats(facts: Facts, name: str) -> frozenset[str]:
    """The formats that a statement names."""
    text = statements(facts).get(name, "") if facts.signoff else ""
    return formats_in(main_part(text))


def shipped(facts: Facts, drafter: Drafter) -> Shipped:
    draft = drafts(facts).get(_key(drafter))
    if draft and isinstance(draft.stored, Stored):
        return Shipped(stored_formats(draft.stored), draft.stored.modules, verified=True)
    return Shipped(stated_formats(facts, "stored"))


def suggested_statements(facts: Facts) -> dict[str, str | None]:
    """For a new sign-off, by label: what can be said, or None where the reviewer must find out.

    Empty when nothing drafts. How an image loads a draft is not written in any repository.
    """
    found = list(drafts(facts).values())
    if not found:
        return {}
    read = [(draft, draft.stored) for draft in found if isinstance(draft.stored, Stored)]
    known = {"draft": _joined(map(_identity, found))}
    if len(read) == len(found):
        known["stored"] = _joined(
            stored_text(stored) + (f" for `{draft.drafter.checkpoint}`" if found[1:] else "")
            for draft, stored in read
        )
    return {
        one.label: known.get(name) for name, one in facts.policy.of(DraftRules).statements.items()
    }


def _key(drafter: Drafter) -> Weights | str:
    return drafter.weights or drafter.checkpoint


def _stored(
    facts: Facts, key: Weights | str, earlier: Collection[StoredDraft]
) -> Stored | Skipped | Unreadable:
    for draft in earlier:
        # What kept the hub out of reach once would only cost time again.
        if isinstance(draft.stored, Skipped | ServiceError):
            return draft.stored
    if len(earlier) >= MAX_CHECKPOINTS and not facts.audit:
        return Unreadable(f"there are more drafts than the limit of {MAX_CHECKPOINTS}")
    if isinstance(key, str):
        return Unreadable("its repository or revision on the hub is not known")
    try:
        return stored_tensors(key, facts.policy.of(DraftRules).tensors, facts.outside)
    except (Skipped, Unreadable) as error:
        return error


def _identity(draft: StoredDraft) -> str:
    weights, stored = draft.drafter.weights, draft.stored
    revision = stored.commit if isinstance(stored, Stored) else weights and weights.revision
    return spelled(str(draft.drafter)) + (f" at `{revision}`" if revision else "")


def _joined(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(texts))


def measured_draft(facts: Facts, resolution: Resolution) -> str | None:
    """The separate draft with which the target branch's curve for this point was measured."""
    if (speculation := speculation_of(resolution, facts.policy)) is None:
        return None
    drafting = drafting_of(speculation, resolution.point, facts.policy.golden.thinking_mode)
    draft = golden_of(facts.target, drafting).conditions.get("draft", "")
    return draft if is_hub_id(draft) else None


def has_wider_twin(facts: Facts, drafter: Drafter) -> bool:
    """Whether the draft is a conversion of a more precise one that the target branch knows."""
    name = last_part(drafter.checkpoint)
    # An MTP head ships inside its model, so a separate one was taken out and converted.
    if drafter.speculation.method == "mtp" and bits_in(drafter.point.precision) != 8:
        return True
    return any(
        bits_in(name) < bits_in(known)
        and f"{without_formats(name)}-".startswith(f"{without_formats(known)}-")
        for known in _known_drafts(facts)
    )


@fact
def _known_drafts(facts: Facts) -> frozenset[str]:
    """Those that the affected points ran before, and those that curves were measured with."""
    bases = (item.base for item in affected(facts) if item.base)
    earlier = (one for base in bases for one in drafters_of(base, facts.policy))
    names = {one.checkpoint for one in earlier if not one.embedded}
    if folder := facts.target.find(facts.policy.layout.golden_curves):
        identities = facts.target_tree.text(f"{folder}/{facts.policy.golden.identities}")
        names.update(_MEASURED_DRAFT.findall(identities or ""))
    return frozenset(map(last_part, names))
