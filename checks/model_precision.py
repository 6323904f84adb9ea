"""Rule 19: a model with precision rules of its own is served within them."""

from collections.abc import Iterator
from functools import partial

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, graded, warn
from reviewbot.engine.launches import judge_launches
from reviewbot.engine.servers import PointServer, point_servers
from reviewbot.engine.settings import breach_findings, doubt_findings
from reviewbot.engine.techniques import techniques_in
from reviewbot.facts.core import Facts
from reviewbot.facts.overrides import config_edits, overrides_of
from reviewbot.facts.scope import affected
from reviewbot.launch.flags.limits import Breach, breaches, limit_for
from reviewbot.launch.model import Resolution
from reviewbot.policy.limits import Limit
from reviewbot.policy.section import Section

TITLE = "Model precision"
NOT_APPLICABLE = "No affected model has precision rules of its own."
PASSED = "The launches keep their model's precision rules."
CODES = {
    "edits-config": "An edit of `config.json` breaks one of the model's rules.",
    "unproven-engine": "The engine needs accuracy runs first.",
}


class ModelPrecision(Section):
    """The precision rules of one model."""

    title: str
    # By pattern of setting names.
    limits: dict[str, Limit]
    # By pattern of dotted keys in the model's config, overridden or edited.
    keys: dict[str, Limit] = {}
    # The names of the entries of `accuracy.techniques` that no evidence can allow for this model.
    techniques: tuple[str, ...] = ()
    # Any other engine must first pass `other_engines_need`. Empty allows every engine.
    engines: tuple[str, ...] = ()
    other_engines_need: str = ""


class PrecisionPolicy(Section):
    """Precision rules that hold for single models."""

    KEY = "precision"
    # By model prefix.
    models: dict[str, ModelPrecision]


def applies(facts: Facts) -> bool:
    return any(_rules(facts, item.point) for item in affected(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    return judge_launches(facts, partial(_launch, facts), only=lambda p: bool(_rules(facts, p)))


def _rules(facts: Facts, point: Point) -> ModelPrecision | None:
    return facts.policy.of(PrecisionPolicy).models.get(point.model_prefix.lower())


def _launch(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    rules = _rules(facts, resolution.point)
    assert rules
    rule, architecture = f"This is set by {rules.title}.", facts.policy.architecture
    for server in point_servers(resolution, facts.policy.flags):
        settings, engine = server.settings, server.launch.engine
        yield from breach_findings(_breaches(facts, server, rules), "limit", rule)
        # A limit on a whole flag has already reported an unknown value of it.
        keyed = (name for name in rules.limits if "." in name)
        yield from doubt_findings(settings.doubts_about(*keyed, *architecture.override_flags))
        if rules.engines and engine not in rules.engines:
            message = f"`{engine}` must first pass {rules.other_engines_need}. {rule}"
            fix = "Link the results in the sign-off, for a maintainer to accept."
            where = server.launch.where
            yield warn("unproven-engine", engine, message, fix, where, needs_maintainer=True)
    for edit in config_edits(resolution, facts.policy):
        for key in edit.keys:
            if limit := limit_for(key, rules.keys):
                message = f"The launch edits `{key}` in the model's config, which {limit.effect}."
                fix = "Serve the config as it ships."
                where = edit.where
                yield graded(limit.severity, "edits-config", key, f"{message} {rule}", fix, where)


def _breaches(facts: Facts, server: PointServer, rules: ModelPrecision) -> list[Breach]:
    overrides = overrides_of(server.settings, facts.policy.architecture)
    own = [*breaches(server.settings, rules.limits), *breaches(overrides, rules.keys)]
    told = {setting.spelling for setting, _ in own}
    uses = (use for use in techniques_in(facts, server) if use.name in rules.techniques)
    return own + [(use.setting, use.rule) for use in uses if use.setting.spelling not in told]
