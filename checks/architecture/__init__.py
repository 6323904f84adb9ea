"""Rule 8: the whole model runs, and evals test the server that is benchmarked."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, fail, graded, hold, warn
from reviewbot.engine.launches import gap_subject, judge_launches
from reviewbot.engine.servers import PointServer, point_servers
from reviewbot.engine.settings import breach_findings, doubt_findings
from reviewbot.engine.techniques import technique_finding, techniques_in
from reviewbot.facts.core import Facts
from reviewbot.facts.drafts.model import drafters_of
from reviewbot.facts.drafts.rewrites import Checkpoint, is_untouched, rewrites, target_of
from reviewbot.facts.models import accuracy_in_force, model_list
from reviewbot.facts.overrides import ConfigEdit, config_edits, config_key, is_native, overrides_of
from reviewbot.facts.scope import Affected, affected
from reviewbot.launch.flags.limits import Breach, allows, breaches, limit_for
from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.launch.model import Resolution
from reviewbot.paths import split_last
from reviewbot.patterns import fits
from reviewbot.policy.limits import Limit
from reviewbot.text import listed

from .evals import eval_drift, eval_patches
from .settings import ArchitectureRules

TITLE = "Model architecture"
PASSED = "No launch takes computation out of its model."
CODES = {
    "removes-work": "A setting or override removes computation, or may.",
    "edits-config": "An edit of `config.json` removes computation.",
    "unknown-edit": "What an edit of `config.json` does is not known.",
    "rewrites-weights": "The launch changes the weights.",
    "integer-all-reduce": "A new model uses integer all-reduce.",
    "not-evaluated": "The evals lack a setting that risks accuracy.",
    "eval-server-differs": "The evals' server differs in another setting.",
    "eval-patches-differ": "The evals' server is patched differently.",
    "eval-server-unknown": "The evals' server cannot be read.",
    "no-evidence": "A technique that risks accuracy has no evidence.",
    "evidence-linked": "Linked evidence waits to be judged.",
}

_RULE = "A model must do all the computation that it ships with."
_UNKNOWN_KEY = Limit(
    effect="overrides the model's config with a key whose effect is not known",
    severity="hold",
    fix="Remove it, or have the key listed in the policy's `architecture.harmless-keys` or `keys`.",
)


def judge(facts: Facts) -> Iterator[Finding]:
    yield from judge_launches(facts, partial(_launch, facts))
    tested = [item for item in affected(facts) if item.submitted and item.head.launches]
    for item in tested:
        yield from (replace(one, points=(item.point,)) for one in _evals(facts, item))


def _launch(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    policy, point = facts.policy.of(ArchitectureRules), resolution.point
    for server in point_servers(resolution, facts.policy.flags):
        settings = server.settings
        target = target_of(settings, resolution, facts.policy)
        for setting, limit in _reductions(settings, policy):
            if not (is_native(setting, point, policy) or _is_own_config(setting, target, policy)):
                refusals = _reduction(facts, resolution, setting, limit)
                yield from _as_technique(facts, server, setting) or refusals
        # Where a point drafts, `draft-precision` reports this.
        if resolution.effects and not drafters_of(resolution, facts.policy):
            yield from _rewritten(facts, resolution, target)
        yield from doubt_findings(settings.doubts_about(*policy.override_flags))
        for breach in breaches(settings, policy.integer_all_reduce):
            if _is_new_model(facts, point):
                ban = (
                    f"That is banned for models added from {policy.integer_all_reduce_banned_from}."
                )
                refusals = breach_findings([breach], "integer-all-reduce", ban)
                yield from _as_technique(facts, server, breach[0]) or refusals
    for edit in config_edits(resolution, facts.policy):
        is_old = edit.where.path not in facts.changed
        for found in _edit(edit, point, policy):
            yield replace(found, only_if_new=found.only_if_new and is_old)


def _as_technique(facts: Facts, server: PointServer, setting: Setting) -> list[Finding]:
    """Where the accuracy policy is in force, evidence can qualify what this rule would refuse."""
    uses = (use for use in techniques_in(facts, server) if use.setting.spelling == setting.spelling)
    return [technique_finding(facts, use) for use in uses if accuracy_in_force(facts)]


def _reduction(
    facts: Facts, resolution: Resolution, setting: Setting, limit: Limit
) -> Iterator[Finding]:
    if limit.severity == "hold" and not limit.fix:
        entry = f"architecture.native.{resolution.point.model_prefix}.{config_key(setting)}"
        fix = f"Remove it, or have its value listed in the policy's `{entry}`."
        limit = limit.model_copy(update={"fix": fix})
    # The setting may be old, and the file that it names new.
    is_new = "/" in setting.value and not resolution.data_files.isdisjoint(facts.changed)
    for found in breach_findings([(setting, limit)], "removes-work", _RULE):
        yield replace(found, only_if_new=False) if is_new else found


def _is_own_config(setting: Setting, target: Checkpoint, policy: ArchitectureRules) -> bool:
    """Whether the setting names the served checkpoint. A folder merely named like it is not."""
    folder, name = split_last(setting.written)
    path = folder if fits(name, policy.config_files) else setting.written.rstrip("/")
    return path == target.name or path in target.folders


def _rewritten(facts: Facts, resolution: Resolution, target: Checkpoint) -> Iterator[Finding]:
    found = list(rewrites(target, resolution.effects, facts.policy))
    for effect, does in found[:1]:
        message = f"The launch {does} the weights of `{target.name}`. {_RULE}"
        held = hold(
            "rewrites-weights",
            f"{target.name} {effect.target}",
            message,
            "Serve the weights as they are stored.",
            effect.where,
        )
        yield replace(held, only_if_new=all(is_untouched(facts, one) for one, _ in found))


def _reductions(settings: Settings, policy: ArchitectureRules) -> Iterator[Breach]:
    for setting in overrides_of(settings, policy).values():
        key = config_key(setting)
        if limit := limit_for(key, policy.keys):
            # Unlike a switch, a count of 0 is a change.
            if (setting.on or setting.value == "0") and not allows(limit, setting):
                yield setting, limit
        elif not fits(key, policy.harmless_keys):
            yield setting, _UNKNOWN_KEY
    overridden = [f"{flag}.*" for flag in policy.override_flags]
    yield from (
        one for one in breaches(settings, policy.limits) if not fits(one[0].name, overridden)
    )


def _is_new_model(facts: Facts, point: Point) -> bool:
    since = facts.policy.of(ArchitectureRules).integer_all_reduce_banned_from
    if facts.as_of < since:
        return False
    model = model_list(facts).model(point.model_prefix)
    return model is None or (model.added is not None and model.added >= since)


def _edit(edit: ConfigEdit, point: Point, policy: ArchitectureRules) -> Iterator[Finding]:
    # An edit's value cannot be read, so a key that has a native value is left to the reviewer.
    native = policy.native.get(point.model_prefix, {})
    limits = {key: limit_for(key, policy.keys) for key in edit.keys if key not in native}
    for key, limit in limits.items():
        if limit:
            message = f"The launch edits `{key}` in the model's config, which {limit.effect}."
            fix = "Serve the config as it ships."
            yield graded(limit.severity, "edits-config", key, f"{message} {_RULE}", fix, edit.where)
    unknown = [f"`{key}`" for key in edit.keys if not fits(key, policy.harmless_keys)]
    if edit.in_model_folder and not any(limits.values()) and (unknown or not edit.keys):
        what = f"edits {listed(unknown)} in" if unknown else "rewrites"
        message = f"The launch {what} a model's `config.json`, to an effect that is not known."
        fix = (
            "Serve the config as it ships, or have the keys listed in `architecture.harmless-keys`."
        )
        yield hold("unknown-edit", " ".join(edit.keys), message, fix, edit.where)


def _evals(facts: Facts, item: Affected) -> Iterator[Finding]:
    policy, evaluated = (
        facts.policy.of(ArchitectureRules),
        facts.head.resolve(item.point, eval_only=True),
    )
    if not evaluated.launches:
        gap = next(iter(evaluated.gaps), None)
        message = f"The server that evals test is not known: {gap.reason if gap else 'none starts'}"
        fix = "Check that evals run on the server that is benchmarked."
        where = gap.where if gap else item.point.where
        yield warn("eval-server-unknown", gap_subject(gap) if gap else "", message, fix, where)
        return
    fix = "Use the same settings in both modes, apart from simulation and context length."
    others: dict[str, Setting] = {}
    for benchmarked, tested in eval_drift(item.head, evaluated, facts.policy):
        alone = Settings({benchmarked.name: benchmarked} if benchmarked else {})
        risks = [*breaches(alone, policy.needs_eval), *_reductions(alone, policy)]
        if benchmarked and benchmarked.known and any(r[1].severity == "fail" for r in risks):
            message = f"`{benchmarked}` {risks[0][1].effect}, but evals do not run with it."
            yield fail("not-evaluated", benchmarked.canonical, message, fix, benchmarked.where)
        elif setting := benchmarked or tested:
            others.setdefault(f"`{setting.spelling or setting.name}`", setting)
    yield from eval_patches(facts, item.head, evaluated)
    if others:
        message = f"Evals test a server that differs from the benchmarked one in {listed(others)}."
        where = next(iter(others.values())).where
        yield warn("eval-server-differs", " ".join(others), message, fix, where)
