"""A backend or kernel that points are switched to, and that no eval can have exercised."""

from collections.abc import Iterator, Sequence

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.results import Stack, stack_of
from reviewbot.engine.finding import Finding, ask_maintainer, graded
from reviewbot.facts.core import Facts
from reviewbot.facts.runs.scope import llm_points
from reviewbot.facts.scope import affected
from reviewbot.launch.flags.effective import servers_of
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.model import Resolution

from .scores import Score, points_of
from .settings import EvalEvidence

Choice = tuple[Stack, str, str]


def unevaluated_kernels(facts: Facts, found: Sequence[Score]) -> Iterator[Finding]:
    """That an eval had the flag is no proof that the kernel ran, but that none had it is."""
    scored = {point for score in found for point in points_of(facts, score)}
    stacks, swept = {stack_of(point) for point in scored}, frozenset(llm_points(facts))
    evaluated = {
        choice for point in scored for choice in _choices(facts, facts.head.resolve(point))
    }
    # A stack with no score at all is reported as that.
    judged = [a for a in affected(facts) if a.point in swept and stack_of(a.point) in stacks]
    known = {choice for each in judged if each.base for choice in _choices(facts, each.base)}
    lacking: dict[Choice, tuple[Setting, list[Point]]] = {}
    for each in (each for each in judged if each.base):
        for choice, setting in _choices(facts, each.head).items():
            if choice not in evaluated and choice not in known:
                lacking.setdefault(choice, (setting, []))[1].append(each.point)
    for (stack, name, value), (setting, points) in lacking.items():
        yield graded(
            facts.policy.of(EvalEvidence).unevaluated_kernel,
            "unevaluated-kernel",
            f"{stack} {name} {value}",
            f"`{setting}` is new on `{stack}`, and no eval ran with it",
            ask_maintainer("evals", "Sweep with the label `all-evals`"),
            setting.where,
            tuple(points),
        )


def _choices(facts: Facts, resolution: Resolution) -> dict[Choice, Setting]:
    flags = facts.policy.of(EvalEvidence).kernel_flags
    return {
        (stack_of(resolution.point), setting.name, setting.value): setting
        for server in servers_of(resolution, facts.policy.flags)
        for setting in server.settings.matching(flags)
        if setting.known and setting.on and setting.value != "auto"
    }
