"""The acceptance length that each server simulates, beside the one that it is held to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reviewbot.benchmarks.golden import Golden, golden_of
from reviewbot.facts.core import Facts
from reviewbot.launch.bash_launchers.injection import REQUESTED_LENGTH
from reviewbot.launch.flags.effective import Server, servers_of
from reviewbot.launch.flags.model import Doubt, Setting
from reviewbot.launch.model import Resolution
from reviewbot.launch.recipes.injection import drafting_of
from reviewbot.launch.recipes.reference import additional_settings
from reviewbot.launch.recipes.resolve import recipe_of
from reviewbot.launch.recipes.servers import launch_of
from reviewbot.launch.speculation import (
    Speculation,
    resolved_speculation,
    speculation_doubts,
    speculation_flags,
)
from reviewbot.location import Location
from reviewbot.policy.model import Policy
from reviewbot.policy.section import Section, Severity
from reviewbot.unknown import is_known


class DraftTokensRule(Section):
    """Launches whose verified block must be the draft length plus one. Empty means any."""

    engine: str
    setting: str
    model_prefixes: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()


class SimulationRules(Section):
    """How closely a launch must simulate its golden acceptance length."""

    KEY = "golden"
    thinking_off_mode: str
    thinking_switches: tuple[str, ...]
    tolerance: float
    rate_tolerance: float
    missing_companion: Severity
    adaptive_verification: Severity
    other_conditions: Severity
    # By engine.
    default_samplers: dict[str, str]
    default_verifiers: dict[str, str]
    # Above 1, these draft a tree instead of a chain.
    tree_widths: tuple[str, ...]
    draft_tokens: dict[str, DraftTokensRule]


@dataclass(frozen=True)
class Simulation:
    """A server of an agentic point that drafts."""

    server: Server
    speculation: Speculation
    thinking_mode: str
    # From the target branch.
    golden: Golden
    # Whether the launcher takes the value from the curves, so that nobody writes it.
    is_injected: bool
    # The line that decides the simulated value; the method's when nothing is simulated.
    where: Location
    # Why the simulated or the golden value may be another one.
    doubts: tuple[Doubt, ...]


def drafters(facts: Facts, resolution: Resolution) -> Iterator[Simulation]:
    policy, point, recipe = facts.policy, resolution.point, recipe_of(resolution)
    is_injected = bool(recipe and recipe.has_roles)
    for server in _decoders(resolution, policy):
        speculation = resolved_speculation(resolution, server.launch, policy)
        if speculation is None:
            continue
        mode = _thinking_mode(server, resolution, policy)
        golden = golden_of(facts.target, drafting_of(speculation, point, mode))
        doubts = speculation.doubts
        if "draft_family" in golden.decided_by and not is_known(speculation.draft or ""):
            doubts += (
                Doubt("the draft, which selects the curve, is unknown", speculation.at("draft")),
            )
        where = _decided_at(resolution, speculation)
        yield Simulation(server, speculation, mode, golden, is_injected, where, doubts)


def hidden_drafting(resolution: Resolution, policy: Policy) -> Iterator[Doubt]:
    """Why a server that seems not to draft might."""
    for server in _decoders(resolution, policy):
        if resolved_speculation(resolution, server.launch, policy) is None:
            yield from speculation_doubts(server.launch, policy)


def simulation_settings(resolution: Resolution, policy: Policy) -> Iterator[Setting]:
    """What asks for simulated acceptance, in any role and whether or not the role drafts."""
    for server in servers_of(_as_written(resolution, policy), policy.flags):
        if (names := speculation_flags(server.launch, policy)) is None:
            continue
        settings = server.settings
        if switches := names.acceptance_needs:
            found = [settings[name] for name, on in switches.items() if settings.value(name) == on]
        else:
            found = settings.matching(filter(None, (names.acceptance, names.acceptance_rate)))
        # Engines take zero and negative values to mean real acceptance.
        yield from (one for one in found if one.on and (one.number is None or one.number > 0))


def _as_written(resolution: Resolution, policy: Policy) -> Resolution:
    """Also the roles before the launcher strips them: the rule bans the settings themselves."""
    recipe = recipe_of(resolution)
    if recipe is None or not recipe.has_roles:
        return resolution
    written = (launch_of(one, recipe, resolution.point, policy.recipes) for one in recipe.workers)
    return replace(resolution, launches=(*written, *resolution.launches))


def _decoders(resolution: Resolution, policy: Policy) -> list[Server]:
    """A prefill worker emits one token, so what it would accept changes no result."""
    launches = tuple(launch for launch in resolution.launches if launch.role != "prefill")
    return servers_of(replace(resolution, launches=launches), policy.flags)


def _thinking_mode(server: Server, resolution: Resolution, policy: Policy) -> str:
    """What the requests ask for, or else the server's default."""
    keys = "|".join(
        re.escape(name.rpartition(".")[2]) for name in policy.of(SimulationRules).thinking_switches
    )
    inputs = (
        c.env.get(name, "") for c in resolution.clients for name in policy.chat.request_variables
    )
    asked = re.findall(rf"\b(?:{keys})\W+(\w+)", " ".join(inputs).lower())
    switches = [word not in ("false", "0", "disabled") for word in asked]
    # Either role of a disaggregated job may be the one that renders the prompt.
    prefills = [one for one in servers_of(resolution, policy.flags) if one.launch.role == "prefill"]
    switches = switches or [
        one.on
        for each in (server, *prefills)
        for one in each.settings.matching(policy.of(SimulationRules).thinking_switches)
    ]
    is_off = switches and not any(switches)
    return policy.of(SimulationRules).thinking_off_mode if is_off else policy.golden.thinking_mode


def _decided_at(resolution: Resolution, speculation: Speculation) -> Location:
    """A row's requested length ends up inside the recipe's JSON, but is fixed in the row."""
    requested = additional_settings(resolution.point).get(REQUESTED_LENGTH)
    simulated = speculation.settings.get("acceptance_length")
    if (
        requested
        and simulated
        and replace(simulated, value=requested.value).number == simulated.number
    ):
        return requested.where
    return speculation.at("acceptance_length")
