"""What a verdict leaves to the reviewer, so that a pass claims no more than was verified."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from reviewbot.errors import Skipped, Unreadable
from reviewbot.evidence.tree import Tree
from reviewbot.facts.checklist import checks_of
from reviewbot.facts.core import Facts
from reviewbot.facts.models import accuracy_in_force
from reviewbot.facts.scope import launch_changes, submitted_points
from reviewbot.facts.signoff import template
from reviewbot.patterns import fits
from reviewbot.policy.accuracy import ACCURACY
from reviewbot.policy.checklist import Topic
from reviewbot.policy.reminders import Reminder
from reviewbot.signoff.answers import topic_of
from reviewbot.signoff.comment import Item
from reviewbot.text import listed, shortened

_OPENING = re.compile(r"^(?:I have )?(?:verified|confirmed|checked) that ", re.IGNORECASE)


class Uncovered(NamedTuple):
    item: Item
    # The name of its topic, or else its first words.
    name: str
    # The policy has no topic for it, as when upstream has just added it.
    is_unknown: bool


def not_covered(facts: Facts) -> str:
    """The checklist's items that no check verifies, the reminders, and the policy's own words."""
    try:
        parts = [each.name for each in uncovered_items(facts)]
    except (Skipped, Unreadable):
        parts = ["whatever is new in the checklist, which could not be read"]
    # A run of a few checks may have had no need for the launches.
    if not facts.audit and facts.knows(launch_changes) and facts.knows(submitted_points):
        for reminder in facts.policy.reminders.values():
            with suppress(Skipped, Unreadable):
                if subjects := listed(dict.fromkeys(_subjects(facts, reminder)), most=4):
                    parts.append(reminder.text.replace("{}", subjects))
    return "; ".join(filter(None, dict.fromkeys([*parts, facts.policy.not_covered])))


def uncovered_items(facts: Facts) -> Iterator[Uncovered]:
    """The items that rest on the signer's word alone."""
    form, policy = template(facts), facts.policy.checklist
    lines = form.text.split("\n")
    topics = {item: topic_of(item, policy) for item in form.items}
    outer = [item for item in form.items if not lines[item.line - 1][:1].isspace()]
    for item, topic in topics.items():
        # A new item may well mention a recipe or a patch, so a topic speaks for one item only, and
        # for those that are nested.
        rivals = [other for other in outer if topics[other] is topic]
        if topic is None or (item in rivals and item is not _closest(topic, rivals)):
            yield Uncovered(item, f"“{shortened(_OPENING.sub('', item.text), 80)}”", True)
        elif topic.partial or not (topic.formal or _is_checked(facts, item)):
            name = next(name for name, each in policy.topics.items() if each is topic)
            in_part = " (in part)" if _is_checked(facts, item) else ""
            yield Uncovered(item, name.replace("-", " ") + in_part, False)


def _is_checked(facts: Facts, item: Item) -> bool:
    try:
        return any(name != ACCURACY or accuracy_in_force(facts) for name in checks_of(facts, item))
    except (Skipped, Unreadable):
        return False


def _closest(topic: Topic, items: list[Item]) -> Item:
    phrases = [topic.model_copy(update={"phrases": (phrase,)}) for phrase in topic.phrases]
    return max(items, key=lambda item: sum(p.position_in(item.text) is not None for p in phrases))


def _subjects(facts: Facts, reminder: Reminder) -> Iterator[str]:
    for point in submitted_points(facts):
        if fits(point.sku, reminder.skus) and fits(point.engine, reminder.engines):
            yield f"`{point.model_prefix}` on `{point.engine}`"
    for each in (each for change in launch_changes(facts) for each in change.changed):
        flag = each.difference.name.lstrip("-").replace("_", "-").lower()
        if each.difference.kind == "argument" and fits(flag, reminder.flags):
            yield f"`{flag}`"
    for path in facts.changed:
        if reminder.gains and facts.head.project.matches(path, reminder.files):
            known = _matches(reminder.gains, facts.base_tree, path)
            new = _matches(reminder.gains, facts.head_tree, path) - known
            yield from (f"`{shortened(text, 80)}`" for text in sorted(new))


def _matches(pattern: re.Pattern[str], tree: Tree, path: str) -> set[str]:
    text = (tree.read(path) or b"").decode(errors="replace")
    return {match[0] for match in pattern.finditer(text)}
