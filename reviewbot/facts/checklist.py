"""How the sign-off answers the checklist, and which items apply to the pull request."""

from datetime import date

from reviewbot.errors import BrokenFile
from reviewbot.facts.core import Facts, fact
from reviewbot.facts.scope import Affected, affected, new_entries
from reviewbot.facts.signoff import signoff, template
from reviewbot.launch.speculation import launch_speculation, speculation_doubts
from reviewbot.patterns import fits
from reviewbot.policy.checklist import Condition
from reviewbot.signoff.answers import Answer, answers_to, subjects_of, topic_of
from reviewbot.signoff.comment import Item
from reviewbot.signoff.passages import Passage, passages_in
from reviewbot.signoff.reasons import exceptions_for, labelled_exceptions, remark_on


@fact
def answers(facts: Facts) -> tuple[Answer, ...]:
    return tuple(answers_to(template(facts).items, signoff(facts), facts.policy.checklist))


def item_applies(facts: Facts, item: Item) -> bool:
    """An item of no known topic always applies."""
    topic = topic_of(item, facts.policy.checklist)
    return topic is None or _holds(facts, topic.when)


def checks_of(facts: Facts, item: Item) -> tuple[str, ...]:
    """The checks that verify an item, as far as they are enabled and have started."""
    topic, checks = topic_of(item, facts.policy.checklist), facts.policy.checks
    running = [n for n, c in checks.items() if c.enabled and (c.starts or date.min) <= facts.as_of]
    return tuple(name for name in (topic.checks if topic else ()) if name in running)


def is_formal(facts: Facts, item: Item) -> bool:
    topic = topic_of(item, facts.policy.checklist)
    return topic is not None and topic.formal


def is_provable(facts: Facts, item: Item) -> bool:
    """Whether its checks, by passing, prove all of an item for every engine that is affected."""
    topic = topic_of(item, facts.policy.checklist)
    if topic is None or topic.partial:
        return False
    bound = (one.point for one in affected(facts) if _holds_for(one, topic.when))
    return all(fits(point.engine, topic.engines) for point in bound)


def exception_claimed(facts: Facts, check: str, finding: str) -> str:
    """The signer's words that ask, or may ask, for an exception to what `check` found."""
    unlabelled = []
    for passage in passages_in(signoff(facts).details):
        labelled = dict(labelled_exceptions(passage))
        if labelled.get(check):
            return labelled[check]
        if facts.policy.checks.keys().isdisjoint(labelled):
            unlabelled.append(passage)
    try:
        found = answers(facts)
    except BrokenFile:
        found = ()
    own = [one for one in found if one.topic and check in one.topic.checks]
    unlabelled += [Passage(remark_on(one.signed.text, one.asked.text)) for one in own if one.signed]
    items, others = (
        subjects_of([one.asked for one in group], facts.policy.checklist) for group in (own, found)
    )
    passages = exceptions_for(check, finding, items, others, unlabelled)
    return " … ".join(passage.text for passage in passages)


def _holds(facts: Facts, condition: Condition) -> bool:
    if condition == "always":
        return True
    if condition == "append-only":
        return any(entry.append_only for entry in new_entries(facts))
    if condition == "something-unticked":
        unticked = (a.asked for a in answers(facts) if a.state in ("unticked", "explained"))
        return any(not is_formal(facts, item) and item_applies(facts, item) for item in unticked)
    return any(_holds_for(item, condition) for item in affected(facts))


def _holds_for(item: Affected, condition: Condition) -> bool:
    point, policy = item.point, item.facts.policy
    match condition:
        case "open-engine":
            return point.engine in policy.images.open_engines
        case "other-engine":
            return point.engine not in policy.images.open_engines
        case "dynamo-trt":
            return point.framework in policy.at("metrics.frameworks")
        case "speculation":
            return _may_speculate(item)
        case "agentic-speculation":
            return point.agentic and _may_speculate(item)
    return True


def _may_speculate(item: Affected) -> bool:
    policy, prefix = item.facts.policy, item.point.model_prefix
    return not item.head.launches or any(
        launch_speculation(launch, prefix, policy) or speculation_doubts(launch, policy)
        for launch in item.head.launches
    )
