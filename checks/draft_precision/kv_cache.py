"""The dtype of a draft's KV cache, which follows the target's unless it is given."""

from collections.abc import Iterator

from reviewbot.facts.core import Facts
from reviewbot.facts.drafts.model import Drafter
from reviewbot.facts.signoff import template
from reviewbot.launch.flags.limits import Breach
from reviewbot.patterns import fits
from reviewbot.policy.limits import Limit

from .formats import bits_in
from .settings import DraftRules


def kv_lowerings(facts: Facts, drafter: Drafter) -> Iterator[Breach]:
    policy = facts.policy.of(DraftRules)
    own = drafter.speculation.settings.get("kv_dtype")
    target = next(iter(drafter.server.settings.matching(policy.target_kv)), None)
    if (setting := own if own and own.value != "auto" else target) is None:
        return
    shared = target.value if target and target.value != "auto" else _default_kv(drafter, policy)
    bits, rule = bits_in(setting.value), policy.kv_rule
    is_lower = setting is own and (not own.known or bits < bits_in(shared))
    if not (is_lower or bits < rule.bits):
        return
    effect = "takes the draft's KV cache below the target's"
    if not (setting.known and rule.words.search(template(facts).text.lower())):
        fix = "Use one KV-cache dtype for target and draft, or leave the draft's unset."
        yield from [(setting, Limit(effect=effect, fix=fix))] if is_lower else []
    elif bits < rule.bits:
        effect = f"gives the draft a {bits}-bit KV cache, which the checklist is not known to allow"
        fix = f"Give the draft a KV cache of at least {rule.bits} bits, or ask a maintainer."
        yield setting, Limit(effect=effect, severity="hold", fix=fix)
    else:
        fix = "Check that the checklist's rule for the draft's KV cache allows this dtype."
        yield setting, Limit(effect=effect, severity="warn", fix=fix)


def _default_kv(drafter: Drafter, policy: DraftRules) -> str:
    point, engine = drafter.point, drafter.server.launch.engine
    fitting = (
        default.dtype
        for default in policy.default_kv.values()
        if fits(point.model_prefix, default.models)
        and fits(engine, default.engines)
        and fits(point.sku, default.skus)
    )
    return next(fitting, "auto")
