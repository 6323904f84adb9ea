"""Decide, save, publish: the steps that `gate` and `verify` share."""

from collections.abc import Callable
from contextlib import nullcontext

from reviewbot.evidence.bundle import Bundle, Request
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.port import Pull
from reviewbot.evidence.github.visit import visiting
from reviewbot.evidence.outside import Outside
from reviewbot.gate.decide import decide
from reviewbot.gate.publish import Publisher
from reviewbot.gate.record import bundle_of
from reviewbot.gate.ruling import Ruling


def rule_on(
    api: Api,
    pull: Pull,
    request: Request,
    outside: Outside,
    save: Callable[[Bundle], None] | None,
    publisher: Publisher | None,
) -> Ruling:
    """The evidence is saved first, so that no verdict is published without it."""
    guard = publisher.failing_closed() if publisher else nullcontext()
    with guard, visiting(api, pull, outside) as visit:
        ruling = decide(visit, request)
        if save:
            save(bundle_of(request, ruling, outside.ledger))
        if publisher:
            publisher.publish(ruling)
    return ruling
