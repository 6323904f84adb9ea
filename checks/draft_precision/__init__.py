"""Rule 13: a draft runs at the precision it ships in, and the sign-off records that precision."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from reviewbot.engine.finding import (
    Actor,
    Finding,
    Status,
    ask_maintainer,
    fail,
    graded,
    hold,
    unverified,
    warn,
)
from reviewbot.engine.launches import any_launch, judge_launches
from reviewbot.engine.settings import breach_findings, doubt_findings
from reviewbot.errors import Skipped
from reviewbot.escape import markdown
from reviewbot.evidence.hub import Stored
from reviewbot.facts.core import Facts
from reviewbot.facts.drafts.model import Drafter, drafters_of
from reviewbot.facts.drafts.rewrites import checkpoint_of, is_untouched, rewrites, target_of
from reviewbot.facts.models import model_list
from reviewbot.facts.signoff import signoff
from reviewbot.launch.flags.effective import servers_of
from reviewbot.launch.flags.limits import breaches
from reviewbot.launch.flags.model import Doubt
from reviewbot.launch.model import Resolution
from reviewbot.launch.speculation import speculation_doubts
from reviewbot.paths import last_part
from reviewbot.patterns import fits
from reviewbot.text import listed, shortened
from reviewbot.unknown import is_known, spelled

from .drafts import (
    StoredDraft,
    drafts,
    has_wider_twin,
    measured_draft,
    shipped,
    stated_formats,
    statements,
    suggested_statements,
)
from .formats import (
    bits_in,
    fewest_bits,
    formats_in,
    stored_formats,
    stored_text,
)
from .kv_cache import kv_lowerings
from .lowering import lowerings
from .settings import DraftRules
from .statements import default_formats, own_formats, unread_evidence

TITLE = "Draft precision"
NOT_APPLICABLE = "No affected point runs a draft."
PASSED = "Nothing in the launches lowers a draft's precision."
CODES = {
    "lowers-draft": "A setting lowers the draft's precision.",
    "narrower-copy": "The draft is a lower-precision copy.",
    "rewrites-weights": "The launch converts the draft's weights.",
    "patches-draft": "A patch touches the draft's precision.",
    "unlisted-draft": "Neither `MODELS.md` nor a golden curve names the draft.",
    "unknown-draft": "The draft's name cannot be read.",
    "storage-unread": "The draft's headers could not be read on the hub.",
    "missing-statement": "The details lack one of the four facts.",
    "wrong-statement": "The details contradict the headers.",
    "unexplained-conversion": "The details say that the draft runs at a lower precision.",
}

_RULE = "A draft must run as it ships."


def applies(facts: Facts) -> bool:
    return any_launch(facts, lambda it: drafters_of(it, facts.policy) or _doubts(facts, it))


def judge(facts: Facts) -> Iterator[Finding]:
    yield from judge_launches(facts, partial(_launch, facts))
    for draft in drafts(facts).values():
        yield _storage(facts, draft)
    if drafts(facts):
        yield from _evidence(facts)


def details(facts: Facts) -> Iterator[str]:
    labels = facts.policy.of(DraftRules).statements
    stated = [labels[name].label for name in statements(facts)]
    for label, text in suggested_statements(facts).items():
        if label not in stated:
            yield f"{label}: {markdown(text) if text else 'TODO'}"


def _doubts(facts: Facts, resolution: Resolution) -> list[Doubt]:
    servers = servers_of(resolution, facts.policy.flags)
    return [doubt for one in servers for doubt in speculation_doubts(one.launch, facts.policy)]


def _launch(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    policy = facts.policy.of(DraftRules)
    yield from doubt_findings(_doubts(facts, resolution))
    if not (drafters := drafters_of(resolution, facts.policy)):
        return
    for server in servers_of(resolution, facts.policy.flags):
        yield from breach_findings(breaches(server.settings, policy.limits), "lowers-draft", _RULE)
    for drafter in drafters:
        yield from doubt_findings(drafter.server.settings.doubts_about(*policy.online))
        yield from breach_findings(
            lowerings(drafter, shipped(facts, drafter), policy), "lowers-draft", _RULE
        )
        yield from breach_findings(kv_lowerings(facts, drafter), "lowers-draft", _RULE)
        yield from _rewritten(facts, drafter, resolution)
        if not drafter.embedded:
            yield from _checkpoint(facts, drafter, resolution)
    for effect in resolution.effects:
        is_edit = effect.kind in ("write", "patch", "mount") and effect.place == "server"
        is_draft = is_edit and fits(name := last_part(effect.target), policy.draft_sources)
        if is_draft and ("quant" in effect.detail.lower() or bits_in(effect.detail) < 16):
            message = f"The launch patches `{name}` with code about precision. {_RULE}"
            fix = "Show that the draft's precision is unchanged: no waiver allows lowering it."
            yield warn("patches-draft", name, message, fix, effect.where)


def _rewritten(facts: Facts, drafter: Drafter, resolution: Resolution) -> Iterator[Finding]:
    """What a conversion yields cannot be read, so a maintainer has to look."""
    effects, policy = resolution.effects, facts.policy
    target = target_of(drafter.server.settings, resolution, policy)
    subject = str(drafter) if drafter.embedded else f"`{target.name}`, the target of {drafter}"
    found = [(effect, f"{does} {subject}") for effect, does in rewrites(target, effects, policy)]
    if not drafter.embedded:
        own = checkpoint_of(drafter.checkpoint, drafter.speculation.settings["draft"], resolution)
        changes = rewrites(own, effects, policy, is_draft=True)
        found = [(effect, f"{does} {drafter}") for effect, does in changes] or found
    for effect, does in found[:1]:
        fix = "Serve the weights as they are stored, or show that their precision is unchanged."
        held = hold(
            "rewrites-weights",
            f"{drafter.checkpoint} {effect.target}",
            spelled(f"The launch {does}. {_RULE}"),
            fix,
            effect.where,
        )
        yield replace(held, only_if_new=all(is_untouched(facts, one) for one, _ in found))


def _checkpoint(facts: Facts, drafter: Drafter, resolution: Resolution) -> Iterator[Finding]:
    """A separate draft must be one that the model list or the point's golden curve names."""
    point, where = drafter.point, drafter.speculation.at("draft")
    name = last_part(drafter.checkpoint).lower()
    if not is_known(name):
        message = "Which checkpoint the server drafts with is unknown."
        yield unverified("unknown-draft", "", message, "Name the draft by its hub id.", where)
        return
    model = model_list(facts).model(point.model_prefix)
    agreed = [d.repository for d in (model.drafts_for(point) if model else ()) if d.repository]
    measured = measured_draft(facts, resolution)
    agreed += [measured] if measured and measured not in agreed else []
    is_folder = drafter.checkpoint.startswith(("/", ".")) or not is_known(drafter.checkpoint)
    if any(
        last_part(one).lower() == name if is_folder else one.lower() == drafter.checkpoint.lower()
        for one in agreed
    ):
        # Scripts keep drafts in folders of the runner. A recipe can name the hub's.
        if is_folder and resolution.recipe:
            message = f"{drafter} is only named like an agreed one, and may hold other weights."
            fix = ask_maintainer("draft-precision", "Name the draft by its hub id")
            yield hold("unlisted-draft", drafter.checkpoint, spelled(message), fix, where)
        return
    fix = f"Use {listed(f'`{one}`' for one in agreed)}." if agreed else ""
    # A draft that is named after its target repeats the target's format, which is not its own.
    bits = bits_in(name.removeprefix(last_part(point.model).lower()))
    if (stored := shipped(facts, drafter)).verified and agreed:
        bits = fewest_bits(stored.formats)
    if bits < min(map(bits_in, agreed), default=16):
        is_copy = agreed or bits < bits_in(point.precision) or has_wider_twin(facts, drafter)
        message = f"{drafter} has {bits}-bit weights and is not an agreed draft. {_RULE}"
        fix = fix or "Use the draft that ships with the served checkpoint."
        yield graded(
            Status.FAIL if is_copy else Status.WARN,
            "narrower-copy",
            drafter.checkpoint,
            message,
            fix,
            where,
        )
    elif (severity := facts.policy.of(DraftRules).unlisted_draft) != "pass":
        message = (
            f"Neither MODELS.md nor a golden curve names {drafter} for `{point.model_prefix}`."
        )
        fix = f"{fix[:-1]}, or have this one listed." if fix else "Have a maintainer list it."
        yield graded(
            severity,
            "unlisted-draft",
            f"{point.model_prefix} {drafter.checkpoint}",
            message,
            fix,
            model.row.where if model else where,
        )


def _storage(facts: Facts, draft: StoredDraft) -> Finding:
    stored, name = draft.stored, str(draft.drafter)
    where, points = draft.drafter.speculation.at("draft"), draft.points
    if isinstance(stored, Skipped):
        return Finding(Status.SKIPPED, f"Stored precision was not read: {stored}.")
    if not isinstance(stored, Stored):
        message = f"The stored precision of {draft.drafter} could not be read: {stored}."
        fix = "Check the sign-off's `Stored precision:` yourself."
        return warn("storage-unread", name, message, fix, where, points)
    message = f"{draft.drafter} is stored as {stored_text(stored)} at `{stored.commit[:12]}`"
    stated = stated_formats(facts, "stored")
    if not stated or stated & stored_formats(stored):
        return Finding(Status.PASS, message, "", where, points)
    # With several drafts, a statement that is true of another one only leaves this one out.
    others = (one.stored for one in drafts(facts).values() if isinstance(one.stored, Stored))
    fits_another = any(stated & stored_formats(other) for other in others)
    message += f", but the sign-off says “{shortened(statements(facts)['stored'])}”"
    fix = "Correct `Stored precision:`, and check the effective precision again."
    grade = warn if fits_another else fail
    return grade("wrong-statement", name, message, fix, where, points, actor=Actor.SIGNER)


def _evidence(facts: Facts) -> Iterator[Finding]:
    policy, said = facts.policy.of(DraftRules), statements(facts)
    missing = [f"`{one.label}:`" for name, one in policy.statements.items() if name not in said]
    if missing and policy.missing_evidence != "pass":
        message = f"The sign-off's details do not state {listed(missing)}."
        fix = "Add a line for each. `reviewbot draft` fills in what can be read."
        severity: str = policy.missing_evidence
        if unread := " … ".join(unread_evidence(signoff(facts).details, policy.statements)):
            message += f" They may, in words that cannot be judged: “{shortened(unread, 400)}”"
            if severity == "fail" or len(formats_in(unread)) > 1:
                severity, fix = "hold", ask_maintainer("draft-precision", "Add a line for each")
        yield graded(severity, "missing-statement", "", message, fix, actor=Actor.SIGNER)
    read = (shipped(facts, one.drafter).formats for one in drafts(facts).values())
    stored = stated_formats(facts, "stored") or frozenset[str]().union(*read)
    effective = own_formats(said.get("effective", "")) - stored
    unexplained = effective - default_formats(said.get("handling", ""))
    if fewest_bits(unexplained, 32) < fewest_bits(stored):
        source = f", from {listed(sorted(stored))} as stored" if stored else ""
        message = (
            f"The sign-off says that the draft runs as {listed(sorted(effective))}{source}, "
            f"but not that it ships so or that the image converts it by default. {_RULE}"
        )
        fix = ask_maintainer("draft-precision", "Name the conversion under `Default handling:`")
        yield hold("unexplained-conversion", "", message, fix)
