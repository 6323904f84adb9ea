"""Simulated acceptance, as upstream's launcher writes it into a recipe."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reviewbot.benchmarks.golden import Drafting, Golden, golden_of
from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.launch.flags.limits import breaches
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Launch
from reviewbot.launch.recipes.schema import text_of
from reviewbot.launch.speculation import Speculation, launch_speculation, speculation_flags
from reviewbot.location import Location
from reviewbot.policy.model import Policy

# Settings by the names of `launch.flags`. None removes one.
Changes = Mapping[str, object]


def drafting_of(speculation: Speculation, point: Point, thinking_mode: str) -> Drafting:
    return Drafting(
        point.model_prefix,
        speculation.method,
        speculation.length,
        thinking_mode,
        speculation.draft,
        speculation.sampler,
        speculation.verifier,
        speculation.kv_dtype,
    )


def golden_to_inject(
    project: Project, point: Point, launches: Sequence[Launch], thinking_mode: str
) -> Golden | None:
    """None for a point that the launcher does not simulate."""
    policy = project.policy
    if not point.agentic:
        return None
    for launch in launches:
        limits = policy.golden.refused.get(launch.engine, {})
        for setting, limit in breaches(settings_of(launch, policy.flags), limits):
            reason = f"the launcher refuses `{setting}`, which {limit.effect}"
            raise BrokenFile(reason, setting.where)
    by_role = {launch.role: launch for launch in launches}
    drafter = by_role.get("decode") or by_role.get("agg")
    if drafter is None or point.fields.get("spec-decoding", "none") == "none":
        return None
    speculation = launch_speculation(drafter, point.model_prefix, policy)
    if speculation is None or speculation.adaptive:
        return None
    return golden_of(project, drafting_of(speculation, point, thinking_mode))


def with_golden(launch: Launch, point: Point, golden: Golden | None, policy: Policy) -> Launch:
    """A drafting role gets the golden value, and what was written by hand goes."""
    speculation = launch_speculation(launch, point.model_prefix, policy)
    if speculation and speculation.adaptive:
        return launch
    is_exempt = launch.role == "prefill" and point.engine in policy.golden.decode_only
    if speculation and not is_exempt and golden and golden.value and golden.where:
        return with_settings(launch, simulating(launch, golden.value, policy), golden.where)
    return with_settings(launch, _not_simulating(launch, policy), launch.where)


def simulating(launch: Launch, length: float, policy: Policy) -> Changes:
    names = speculation_flags(launch, policy)
    if names is None:
        return {}
    return {
        **({names.acceptance_rate: None} if names.acceptance_rate else {}),
        **dict.fromkeys(policy.golden.removed.get(launch.engine, ())),
        **names.acceptance_needs,
        names.acceptance: round(length - names.acceptance_offset, 9),
        **policy.golden.companions.get(launch.engine, {}),
    }


def _not_simulating(launch: Launch, policy: Policy) -> Changes:
    names = speculation_flags(launch, policy)
    if names is None:
        return {}
    settings = settings_of(launch, policy.flags)
    variables = filter(str.isupper, policy.golden.companions.get(launch.engine, {}))
    changes: dict[str, object] = {
        name: None
        for name in (names.acceptance, names.acceptance_rate, *variables)
        if name in settings
    }
    for name, simulated in names.acceptance_needs.items():
        if settings.value(name) == simulated:
            changes[name] = policy.flags.verifiers.get(simulated)
    return changes


def with_settings(launch: Launch, changes: Changes, where: Location) -> Launch:
    if not changes:
        return launch
    env, env_at = dict(launch.env), dict(launch.env_at)
    words = list(zip(launch.argv, launch.argv_at, strict=True))
    for name, value in changes.items():
        if not name.isupper():
            _set_flag(words, name, value, where)
        elif value is None:
            env.pop(name, None)
            env_at.pop(name, None)
        else:
            env[name], env_at[name] = text_of(value), where
    argv, argv_at = zip(*words, strict=True)
    return replace(launch, argv=argv, argv_at=argv_at, env=env, env_at=env_at)


def _set_flag(words: list[tuple[str, Location]], name: str, value: object, where: Location) -> None:
    flag, _, key = name.partition(".")
    spellings = (f"--{flag}", f"--{flag.replace('-', '_')}")
    places = [index for index, (word, _) in enumerate(words) if word in spellings]
    if not key:
        for index in reversed(places):
            has_value = index + 1 < len(words) and not words[index + 1][0].startswith("--")
            del words[index : index + 1 + has_value]
        words += [] if value is None else [(f"--{flag}", where), (text_of(value), where)]
        return
    for index in (place for place in places if place + 1 < len(words)):
        text, written_at = words[index + 1]
        try:
            config = {**json.loads(text), key: value}
        except (ValueError, TypeError, RecursionError):
            raise BrokenFile(f"`{flag}` must be a JSON object", written_at) from None
        if value is None:
            del config[key]
        words[index + 1] = (text_of(config), written_at)
