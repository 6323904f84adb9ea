"""An audit of only some configs."""

from collections.abc import Collection, Iterable

from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.facts.core import Facts
from reviewbot.facts.owners import codeowners, standing
from reviewbot.launch.recipes.reference import find_reference
from reviewbot.location import Location
from reviewbot.maintenance.baseline import with_results


def owned_by(facts: Facts, owner: str, configs: Iterable[str]) -> list[str]:
    """Those whose master file or recipe CODEOWNERS gives to a team, or to a login or its team."""
    head, owners = facts.head, codeowners(facts)

    def is_owned(config: str) -> bool:
        recipes = (find_reference(head.project, point) for point in head.points_of(config))
        paths = {head.masters.places[config].path, *(one.path for one in recipes if one)}
        rules = filter(None, map(owners.rule_for, paths))
        return any(standing(facts, [owner], rule.owners) == "member" for rule in rules)

    return list(filter(is_owned, configs))


def only_about(verdict: Verdict, facts: Facts, configs: Collection[str]) -> Verdict:
    """Without what the checks say of the repository as a whole, or of its other configs."""
    head = facts.head
    sources = {each.source for each in head.resolved.values() if each.point.config in configs}

    def is_kept(finding: Finding) -> bool:
        if finding.points or finding.where is None:
            return not finding.points or any(point.config in configs for point in finding.points)
        if config := _config_at(facts, finding.where):
            return config in configs
        # A file that cannot be read may hide what the chosen configs do.
        return finding.status is not Status.WARN or finding.where.path in sources

    def narrowed(result: Result) -> Result:
        kept = tuple(filter(is_kept, result.findings))
        passed = "Nothing was found in the chosen configs."
        return result if kept == result.findings else concluded(result, kept, passed)

    return with_results(verdict, list(map(narrowed, verdict.results)), "Nothing else was found.")


def _config_at(facts: Facts, where: Location) -> str | None:
    places = facts.head.masters.places
    above = [key for key, at in places.items() if at.path == where.path and at.line <= where.line]
    return max(above, key=lambda key: places[key].line, default=None)
