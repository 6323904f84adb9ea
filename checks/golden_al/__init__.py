"""Rule 11: an agentic point that drafts simulates the golden acceptance length; no other does."""

from collections.abc import Iterator
from functools import partial

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, Status, fail, graded
from reviewbot.engine.launches import any_launch, judge_launches
from reviewbot.engine.settings import doubt_findings
from reviewbot.escape import code
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import affected
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.injection import simulating
from reviewbot.patterns import fits
from reviewbot.policy.model import Policy
from reviewbot.text import listed

from .conditions import other_conditions
from .simulations import (
    Simulation,
    SimulationRules,
    drafters,
    hidden_drafting,
    simulation_settings,
)

TITLE = "Golden acceptance length"
NOT_APPLICABLE = "No affected agentic point drafts, and no other point simulates acceptance."
PASSED = "Every drafting agentic point simulates its golden acceptance length."
CODES = {
    "wrong-length": "Another acceptance length is simulated, or none.",
    "no-curve": "No golden curve fits.",
    "no-value": "The curve lacks the draft length.",
    "not-agentic": "Acceptance is simulated outside the agentic scenario.",
    "adaptive": "The server verifies adaptively.",
    "other-method": "Acceptance is simulated in another way.",
    "short-block": "The verified block has the wrong size.",
    "other-conditions": "The curve was measured under other conditions.",
}

_EXCEPTION = "a details line `Exception golden-al: <reason>`"


def applies(facts: Facts) -> bool:
    return any_launch(facts, lambda resolution: next(_rule(facts, resolution), None))


def judge(facts: Facts) -> Iterator[Finding]:
    return judge_launches(facts, partial(_rule, facts))


def details(facts: Facts) -> Iterator[str]:
    for item in affected(facts):
        for drafter in drafters(facts, item.head) if item.point.agentic else ():
            if (golden := drafter.golden).value is not None and not drafter.doubts:
                yield (
                    f"Golden acceptance length of {code(item.point.model_prefix)} at draft length "
                    f"{drafter.speculation.length}: {golden.value:g} ({code(str(golden.where))})"
                )


def _rule(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    point, policy = resolution.point, facts.policy
    if point.agentic:
        yield from doubt_findings(hidden_drafting(resolution, policy))
        for drafter in drafters(facts, resolution):
            yield from _held(drafter, point, policy)
        return
    for setting in simulation_settings(resolution, policy):
        message = f"`{setting}` asks for simulated acceptance on a point that is not agentic."
        fix = f"Remove it, or document why with {_EXCEPTION}."
        status = Status.FAIL if setting.known else Status.UNVERIFIED
        subject = setting.canonical
        yield graded(status, "not-agentic", subject, message, fix, setting.where, exceptable=True)


def _held(drafter: Simulation, point: Point, policy: Policy) -> Iterator[Finding]:
    speculation, golden = drafter.speculation, drafter.golden
    simulated = speculation.acceptance_length
    if drafter.doubts:
        yield from doubt_findings(drafter.doubts)
    elif speculation.adaptive and simulated is None:
        message = "Adaptive verification is never simulated, so this point runs at real acceptance."
        fix = "Switch it off, or have a maintainer accept it."
        status = Status(policy.of(SimulationRules).adaptive_verification)
        where = speculation.at("adaptive")
        yield graded(
            status, "adaptive", "", message, fix, where, needs_maintainer=status is Status.WARN
        )
    elif golden.value is None:
        yield _without_value(drafter)
    elif simulated is None or abs(simulated - golden.value) > _tolerance(drafter, policy):
        subject = f"{point.model_prefix} {speculation.length} {simulated} {golden.value}"
        found = "real acceptance" if simulated is None else f"a simulated length of {simulated:g}"
        message = (
            f"`{point.model_prefix}` drafts with {found}, but the target branch's golden value at "
            f"draft length {speculation.length} is {golden.value:g} "
            f"(`{drafter.thinking_mode}` in `{golden.where}`)."
        )
        fix = _fix(drafter, golden.value, point, policy)
        yield fail("wrong-length", subject, message, fix, drafter.where)
    else:
        message = f"Draft length {speculation.length} simulates the golden {golden.value:g}."
        yield Finding(Status.PASS, message, where=golden.where)
        yield from _companions(drafter, policy)
        yield from _verified_block(drafter, point, policy)
        yield from other_conditions(drafter, policy)


def _tolerance(drafter: Simulation, policy: Policy) -> float:
    is_rate = "rate" in drafter.speculation.settings["acceptance_length"].name
    return (
        policy.of(SimulationRules).rate_tolerance
        if is_rate
        else policy.of(SimulationRules).tolerance
    )


def _without_value(drafter: Simulation) -> Finding:
    golden, speculation = drafter.golden, drafter.speculation
    message = f"There is no golden value on the target branch: {golden.reason}."
    if golden.curve:
        fix = "Choose a measured draft length, or have the curve extended first."
        return fail("no-value", golden.reason, message, fix, speculation.at("length"))
    fix = f"Have a curve committed first, or give the value's source in {_EXCEPTION}."
    return fail("no-curve", golden.reason, message, fix, speculation.where, exceptable=True)


def _fix(drafter: Simulation, value: float, point: Point, policy: Policy) -> str:
    if not drafter.is_injected:
        if drafter.where.path == point.where.path:
            return f"Request {value:g} in this row."
        needed = simulating(drafter.server.launch, value, policy).items()
        return (
            f"Give the server {listed(f'`{name}={to}`' for name, to in needed if to is not None)}."
        )
    launched = drafter.server.launch.env.get("THINKING_MODE", policy.golden.thinking_mode)
    if launched != drafter.thinking_mode:
        return (
            f"The launcher simulates `{launched}`, but requests run as `{drafter.thinking_mode}`. "
            "Leave thinking on in both."
        )
    if point.fields.get("spec-decoding") == "none":
        return "Label the row `spec-decoding: mtp`: the launcher simulates no row labelled `none`."
    return (
        "Leave the value to the launcher, and keep the curves as the target branch has them. "
        "If they changed there, merge it and sweep again."
    )


def _companions(drafter: Simulation, policy: Policy) -> Iterator[Finding]:
    settings = drafter.server.settings
    for name, wanted in policy.golden.companions.get(drafter.server.launch.engine, {}).items():
        fix = f"Set `{name}` to `{wanted}`."
        if (given := settings.get(name)) is None:
            message = (
                f"`{name}` is not set, so the image's default decides how acceptance is simulated."
            )
            yield graded(
                policy.of(SimulationRules).missing_companion,
                "other-method",
                name,
                message,
                fix,
                drafter.where,
            )
        elif given.value != wanted:
            message = f"`{given}` simulates acceptance in another way than the rule prescribes."
            yield graded(
                Status.FAIL if given.known else Status.UNVERIFIED,
                "other-method",
                given.canonical,
                message,
                fix,
                given.where,
            )


def _verified_block(drafter: Simulation, point: Point, policy: Policy) -> Iterator[Finding]:
    """A shorter block would be credited with accepted tokens that it never paid to verify."""
    speculation, wanted = drafter.speculation, (drafter.speculation.length or 0) + 1
    for rule in policy.of(SimulationRules).draft_tokens.values():
        given = drafter.server.settings.get(rule.setting)
        if (
            given
            and given.number != wanted
            and rule.engine == drafter.server.launch.engine
            and fits(point.model_prefix, rule.model_prefixes or ["*"])
            and fits(speculation.method, rule.methods or ["*"])
        ):
            message = f"`{given}` must be one more than the draft length, {speculation.length}."
            status = Status.FAIL if given.known else Status.UNVERIFIED
            subject = f"{given.canonical} {wanted}"
            fix = f"Set it to {wanted}."
            yield graded(status, "short-block", subject, message, fix, given.where)
