"""Whether a launch drafts and verifies as its golden curve was measured."""

from collections.abc import Iterator

from reviewbot.engine.finding import Finding, graded
from reviewbot.location import Location
from reviewbot.policy.model import Policy

from .simulations import Simulation, SimulationRules


def other_conditions(drafter: Simulation, policy: Policy) -> Iterator[Finding]:
    """The simulated length is then one that this server might not reach."""
    severity, golden = policy.of(SimulationRules).other_conditions, drafter.golden
    for name, (value, where) in _launched(drafter, policy).items():
        measured = golden.conditions.get(name)
        if value and measured and value != measured and severity != "pass":
            message = (
                f"The launch's `{name}` is `{value}`, but `{golden.curve}` was measured "
                f"with `{measured}`."
            )
            fix = f"Use `{measured}`, or have a curve measured with `{value}`."
            yield graded(severity, "other-conditions", f"{name} {value}", message, fix, where)


def _launched(drafter: Simulation, policy: Policy) -> dict[str, tuple[str | None, Location]]:
    """By the keys of `collection`. A value is None where the engine's behaviour is not known."""
    rules, speculation, server = policy.of(SimulationRules), drafter.speculation, drafter.server
    sampler = speculation.sampler or rules.default_samplers.get(server.launch.engine)
    verifier = speculation.verifier or rules.default_verifiers.get(server.launch.engine)
    dtype = speculation.kv_dtype or ""
    trees = [one for one in server.settings.matching(rules.tree_widths) if (one.number or 0) > 1]
    return {
        "verify": (verifier, speculation.at("verifier")),
        "draft_sample": (sampler, speculation.at("sampler")),
        "topology": ("tree", trees[0].where) if trees else ("chain", speculation.where),
        "draft_kv_cache_dtype": (
            policy.golden.dtypes.get(dtype, dtype),
            speculation.at("kv_dtype"),
        ),
    }
