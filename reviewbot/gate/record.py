"""Saving a ruling with its evidence, and reaching it again from that alone."""

import json
from dataclasses import replace
from importlib.metadata import version

from reviewbot.errors import InputError, Skipped, Unreadable
from reviewbot.evidence.bundle import Bundle, Request
from reviewbot.evidence.github.api import Api
from reviewbot.evidence.github.host import GitHubHost
from reviewbot.evidence.github.url import Address
from reviewbot.evidence.github.visit import find_pull, visiting
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.shapes import WrongShape
from reviewbot.gate.decide import decide
from reviewbot.gate.ruling import Ruling
from reviewbot.report.json import verdict_json
from reviewbot.text import counted


def bundle_of(request: Request, ruling: Ruling, ledger: Ledger) -> Bundle:
    verdict = json.loads(verdict_json(ruling.shown))
    release = version("reviewbot")
    return Bundle(release=release, request=request, verdict=verdict, answers=ledger.answers)


def replayed(bundle: Bundle) -> Ruling:
    """What the bundle lacks is skipped, so such a replay neither passes nor opens the gate."""
    request, ledger = bundle.request, Ledger(bundle.answers, sealed=True)
    # The sealed ledger lets no question through to this client.
    api, address = Api(GitHubHost()), Address(request.repository, request.number)
    try:
        pull = find_pull(api, address, ledger)
        with visiting(api, pull, Outside(request.offline, ledger=ledger), request.runs) as visit:
            ruling = decide(visit, request)
    except (WrongShape, Skipped, Unreadable) as error:
        raise InputError(f"the bundle is damaged: {error}") from None
    if not ledger.lacking:
        return ruling
    lacking = counted(len(ledger.lacking), "piece")
    notice = f"The bundle lacks {lacking} of evidence. What rests on that is skipped."
    shown = replace(ruling.shown, notices=(notice, *ruling.shown.notices))
    return replace(ruling, state="pending", description="Skipped in part", preview=shown)


def is_as_saved(ruling: Ruling, bundle: Bundle) -> bool:
    return bool(json.loads(verdict_json(ruling.shown)) == bundle.verdict)
