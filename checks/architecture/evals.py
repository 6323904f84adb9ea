"""Where the server that evals test differs from the one that is benchmarked."""

from collections.abc import Iterator

from reviewbot.engine.finding import Finding, warn
from reviewbot.facts.core import Facts
from reviewbot.facts.stack.alterations import alterations
from reviewbot.facts.stack.model import Impact
from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Launch, Resolution
from reviewbot.launch.speculation import speculation_flags
from reviewbot.patterns import fits
from reviewbot.policy.model import Policy

from .settings import ArchitectureRules

# A setting when benchmarked and when evaluated. One of the two may be absent.
Drift = tuple[Setting | None, Setting | None]


def eval_drift(benchmarked: Resolution, evaluated: Resolution, policy: Policy) -> Iterator[Drift]:
    """Every difference but simulated acceptance and the context length."""
    for launch in benchmarked.launches:
        candidates = _peers(launch, evaluated)
        if _command(launch) in map(_command, candidates):
            continue
        if twin := _twin(launch, _peers(launch, benchmarked), candidates):
            ours, theirs = (
                settings_of(one, policy.flags, benchmarked.point.model) for one in (launch, twin)
            )
            yield from _drift(launch, ours, theirs, policy)
            if launch.image != twin.image:
                yield _image(launch), _image(twin)


def _command(launch: Launch) -> object:
    return launch.engine, launch.image, launch.argv, [*launch.env.items()], launch.files


def _twin(launch: Launch, peers: list[Launch], candidates: list[Launch]) -> Launch | None:
    # A role may start several times, such as once for each node.
    if len(peers) == len(candidates):
        return next(twin for peer, twin in zip(peers, candidates, strict=True) if peer is launch)
    return max(candidates, key=lambda one: len(set(one.argv) & set(launch.argv)), default=None)


def _peers(launch: Launch, resolution: Resolution) -> list[Launch]:
    """Those of the same role, under the same launcher if there are any."""
    same_role = [one for one in resolution.launches if one.role == launch.role]
    same_launcher = [one for one in same_role if one.launcher == launch.launcher]
    return same_launcher or same_role or list(resolution.launches)


def _image(launch: Launch) -> Setting:
    return Setting("image", launch.image, "image", launch.image, launch.where)


def _drift(launch: Launch, ours: Settings, theirs: Settings, policy: Policy) -> Iterator[Drift]:
    rules, names = policy.of(ArchitectureRules), speculation_flags(launch, policy)
    simulation = (names.acceptance, names.acceptance_rate, *names.acceptance_needs) if names else ()
    free = (*rules.context_lengths, *rules.may_differ_in_evals, *simulation)
    # Token budgets are often set to the context length, and then move with it.
    contexts = {setting.value for setting in theirs.matching(rules.context_lengths)}
    for name in dict.fromkeys([*ours, *theirs]):
        before, after = ours.get(name), theirs.get(name)
        if _meaning(before) == _meaning(after) or fits(name, free):
            continue
        if not (before and after and after.value in contexts):
            yield before, after


def _meaning(setting: Setting | None) -> str | None:
    return setting.value if setting and setting.value else None


def eval_patches(facts: Facts, benchmarked: Resolution, tested: Resolution) -> Iterator[Finding]:
    if benchmarked.effects == tested.effects:
        return
    ours, theirs = (
        {one.action: one for one in alterations(side, facts.head.project)}
        for side in (benchmarked, tested)
    )
    for action, found in (ours | theirs).items():
        if found.impact is Impact.PATCH and (action in ours) != (action in theirs):
            mode = "benchmarks" if action in ours else "evals"
            message = f"Evals test another server than benchmarks do: for {mode} only, it {action}."
            fix = "Prepare both servers alike."
            yield warn("eval-patches-differ", found.edit, message, fix, found.where)
