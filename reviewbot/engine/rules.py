"""Rules that are written in the policy, and need no Python."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache, partial

from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import Finding, graded
from reviewbot.engine.launches import judge_launches
from reviewbot.engine.servers import PointServer, server_findings
from reviewbot.engine.settings import breach_finding
from reviewbot.facts.core import Facts
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.flags.spelling import Spelling
from reviewbot.patterns import fits
from reviewbot.policy.limits import Rule


def judge_rules(facts: Facts, rules: Mapping[str, Rule]) -> Iterator[Finding]:
    return judge_launches(
        facts,
        partial(server_findings, facts, partial(broken_rules, rules)),
        only=lambda point: any(_binds(rule, point, facts.as_of) for rule in rules.values()),
    )


def broken_rules(rules: Mapping[str, Rule], facts: Facts, server: PointServer) -> Iterator[Finding]:
    for name, rule in rules_for(rules, server, facts.as_of):
        doubts = server.doubts_about(name)
        yield from doubts
        if rule.required and not doubts and not server.named(name):
            message = f"A server without `{name}` {rule.effect}."
            fix = rule.fix or _advice(name, rule)
            yield graded(rule.severity, "missing-setting", name, message, fix, server.launch.where)
        for setting in breaking(name, rule, server):
            fix = rule.fix or _advice(setting.spelling, rule)
            yield breach_finding(setting, rule.model_copy(update={"fix": fix}), "limit")


def rules_for(
    rules: Mapping[str, Rule], server: PointServer, day: date
) -> Iterator[tuple[str, Rule]]:
    """Those that bind the server, each with the pattern of its settings."""
    for key, rule in rules.items():
        if (
            _binds(rule, server.point, day)
            and _among(server.launch.engine, rule.engines)
            and not server.has_any(rule.unless)
        ):
            yield rule.setting or key, rule


def breaking(name: str, rule: Rule, server: PointServer) -> Iterator[Setting]:
    """The settings that break the rule, or whose unknown value might."""
    model = server.point.model_prefix, server.point.model
    for setting in server.named(name):
        is_native = any(
            _among(setting.value, values) and any(_among(each, (pattern,)) for each in model)
            for pattern, values in rule.native.items()
        )
        is_kept = setting.known and (is_native or _is_kept(rule, setting, server.spelling))
        if not (is_kept or fits(setting.name, rule.skips)):
            yield setting


def _binds(rule: Rule, point: Point, day: date) -> bool:
    return (
        rule.severity != "pass"
        and rule.starts <= day <= rule.ends
        and _among(point.model_prefix, rule.models)
        and _among(point.sku, rule.skus)
        and _among(point.scenario, rule.scenarios)
    )


def _is_kept(rule: Rule, setting: Setting, spelling: Spelling) -> bool:
    texts, number = (setting.value, setting.written), setting.quantity

    def is_listed(values: tuple[str, ...]) -> bool:
        synonyms = (spelling.value(setting.name, value) for value in values)
        return any(map(partial(_among, patterns=(*values, *synonyms)), texts))

    has_bans = rule.banned != ("*",)
    if is_listed(rule.allowed):
        return True
    if has_bans and is_listed(rule.banned):
        return False
    terms = []
    if rule.at_least is not None:
        terms.append(number is not None and number >= rule.at_least)
    if rule.at_most is not None:
        terms.append(number is not None and number <= rule.at_most)
    # Unlike a switch, a count of 0 is a value.
    is_off = not setting.on and not (terms and number is not None)
    if rule.matches:
        terms.append(any(map(rule.matches.fullmatch, texts)))
    if is_off:
        return not rule.required or (bool(terms) and all(terms))
    return all(terms) if terms else has_bans or (rule.required and not rule.allowed)


def _advice(name: str, rule: Rule) -> str:
    bounds = {"at least": rule.at_least, "at most": rule.at_most}
    terms = " and ".join(f"{words} {n:.15g}" for words, n in bounds.items() if n is not None)
    wanted = filter(None, [terms, *(f"`{value}`" for value in rule.allowed)])
    if choices := " or ".join(wanted) or (rule.matches and f"match `{rule.matches.pattern}`"):
        return f"Set `{name}` to {choices}."
    return f"{'Set' if rule.required else 'Remove'} `{name}`."


@lru_cache(maxsize=4096)
def _among(text: str, patterns: tuple[str, ...]) -> bool:
    return fits(text.lower(), map(str.lower, patterns))
