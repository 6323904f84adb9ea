"""Whether reviewbot still understands a repository, told in the same terms as a verdict."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from reviewbot.engine.finding import Finding, Status, fail, graded, warn
from reviewbot.engine.launches import gap_finding, gap_subject, unlisted_finding
from reviewbot.engine.run import result_of
from reviewbot.engine.verdict import Result
from reviewbot.errors import Skipped
from reviewbot.facts.core import Facts
from reviewbot.facts.models import model_list
from reviewbot.facts.owners import codeowners
from reviewbot.facts.signoff import template
from reviewbot.facts.uncovered import not_covered, uncovered_items
from reviewbot.facts.unlisted import unlisted_uses
from reviewbot.location import Location
from reviewbot.maintenance.idle_entries import idle_entries
from reviewbot.maintenance.workflows import workflow_faults
from reviewbot.policy.load import shipped_policy
from reviewbot.policy.model import CheckPolicy
from reviewbot.text import counted, listed, shortened

# Below this share of points with a known server, verdicts are mostly "unverified".
LEAST_RESOLVED = 0.9


def diagnose(facts: Facts, repository: str | None) -> tuple[Result, ...]:
    """`repository` is `owner/name` on GitHub, if that is known."""
    examinations: dict[str, tuple[str, Callable[[Facts], Iterable[Finding]]]] = {
        "layout": ("Where things are", _layout),
        "points": ("Points that resolve", _points),
        "coverage": ("Keys and components that are known", _coverage),
        "checklist": ("Checklist items that a check covers", _checklist),
        "models": ("The model list", _models),
        "owners": ("CODEOWNERS", _owners),
        "policy": ("Policy entries that match", _policy),
        "token": ("The token's permissions", lambda facts: _token(facts, repository)),
        "workflows": ("The gate's workflows", workflow_faults),
    }
    plain = CheckPolicy(number=0)
    return tuple(
        result_of(
            Result(name, number, title, Status.PASS, "Nothing is amiss."), examine, facts, plain
        )
        for number, (name, (title, examine)) in enumerate(examinations.items(), 1)
    )


def _layout(facts: Facts) -> Iterator[Finding]:
    project, layout = facts.target, facts.policy.layout
    masters = counted(len(project.masters), "master file")
    yield Finding(Status.PASS, f"{masters} in `{project.config_folder}`")
    places = {
        "checklist": layout.checklist,
        "models": layout.models,
        "golden-curves": layout.golden_curves,
        "thresholds": layout.thresholds,
        "changelog": (layout.changelog, layout.changelog_folder),
        "runners-file": (f"/{project.runners_path}",),
    }
    for key, candidates in places.items():
        if project.find(candidates) is None:
            tried = listed(f"`{project.path(path)}`" for path in candidates)
            fix = f"If it has moved, set `layout.{key}` in the policy."
            yield warn("missing-file", key, f"The repository lacks {tried}", fix)


def _points(facts: Facts) -> Iterator[Finding]:
    head = facts.head
    for problem in head.problems:
        yield fail("broken", problem.reason, problem.reason, "Fix the file.", problem.where)
    if head.problems and not head.points:
        return
    resolutions = list(map(head.resolve, head.points))
    whole = sum(not each.gaps for each in resolutions)
    gaps = [(gap, each.point) for each in resolutions for gap in each.gaps]
    # What is broken or lies elsewhere says nothing of how well this repository is understood.
    unread = {p for gap, p in gaps if gap.aspect == "server" and not (gap.external or gap.broken)}
    total = len(resolutions)
    share = f"{whole:,} of {counted(total, 'point')} resolve in full ({whole / (total or 1):.1%})"
    if not total or len(unread) > (1 - LEAST_RESOLVED) * total:
        fix = "Update reviewbot, or the policy's `layout`, `scripts` and `recipes`."
        yield fail("unknown-servers", "", f"{share}; the server of {len(unread):,} is unknown", fix)
    else:
        yield graded(Status.WARN if gaps else Status.PASS, "resolved", "", share)
    if elsewhere := tuple(dict.fromkeys(point for gap, point in gaps if gap.external)):
        message = "Some points depend on another repository that is absent, moving or a fork"
        fix = "`reviewbot explain` names it."
        yield warn("other-repository", "", message, fix, points=elsewhere)
    for gap, point in gaps:
        if not gap.external:
            fix = gap_finding(gap).fix
            subject = gap_subject(gap)
            yield warn("unreadable", subject, gap.reason, fix, gap.where, (point,), inherited=True)


def _coverage(facts: Facts) -> Iterator[Finding]:
    for use in unlisted_uses(facts):
        yield replace(unlisted_finding(use.unlisted, use.points), inherited=True)


def _checklist(facts: Facts) -> Iterator[Finding]:
    form = template(facts)
    # An item of a known topic, such as code quality, is left to the reviewer on purpose.
    for item in (each.item for each in uncovered_items(facts) if each.is_unknown):
        message = f"No check covers “{shortened(item.text)}”"
        fix = "Give it a topic of its own under `checklist.topics` in the policy."
        yield warn("uncovered-item", item.text, message, fix, form.where(item))
    left = not_covered(facts) or "nothing"
    yield Finding(Status.PASS, f"Of {counted(len(form.items), 'item')}, no check covers {left}")


def _models(facts: Facts) -> Iterator[Finding]:
    models = model_list(facts)
    yield Finding(Status.PASS, f"{counted(len(models.models), 'model')} read")
    for puzzle in models.puzzles:
        fix = "Reword it, or teach the words to `models` in the policy."
        message = f"Not understood: “{puzzle.words}”"
        yield warn("unclear-row", puzzle.words, message, fix, puzzle.where)
    unlisted = sorted(
        {p.model_prefix for p in facts.head.points if not models.model(p.model_prefix)}
    )
    if models.path and unlisted:
        message = f"No row was found for {listed(f'`{prefix}`' for prefix in unlisted)}"
        yield warn("no-row", "", message, where=Location(models.path))


def _owners(facts: Facts) -> Iterator[Finding]:
    owners = codeowners(facts)
    yield Finding(Status.PASS, f"{counted(len(owners.rules), 'rule')} in `{owners.path}`")
    for where in owners.invalid:
        yield warn("invalid-line", "", "GitHub skips this line", "Fix it.", where)


def _policy(facts: Facts) -> Iterator[Finding]:
    policy, shipped = facts.policy, idle_entries(facts, shipped_policy())
    for key, entries in idle_entries(facts, policy).items():
        # The shipped policy also serves older and newer trees, so its spare entries are no fault.
        if own := [entry for entry in entries if entry not in shipped.get(key, ())]:
            names = listed((f"`{entry}`" for entry in own), most=12)
            message = f"In `{key}`, nothing matches {names}"
            yield warn("idle-entry", key, message, "Fix or remove it.")
    known = {*policy.images.established_skus, *policy.images.new_skus}
    for sku in sorted({point.sku for point in facts.head.points} - known):
        yield warn("unknown-hardware", sku, f"The hardware `{sku}` is in neither list of `images`")


def _token(facts: Facts, repository: str | None) -> Iterator[Finding]:
    if facts.outside.offline or repository is None:
        raise Skipped("this needs the network, and a remote on GitHub or GITHUB_REPOSITORY")
    from reviewbot.evidence.github.access import token_access

    teams = [owner for owner in codeowners(facts).everyone if "/" in owner]
    unlisted = [team for team in teams if facts.policy.owners.roster(team) is None]
    accesses = token_access(repository, unlisted)
    if not accesses:
        raise Skipped("there is no token; set GITHUB_TOKEN, or run `gh auth login`")
    if granted := listed(access.what for access in accesses if access.granted):
        yield Finding(Status.PASS, f"The token can {granted}")
    for access in accesses:
        if access.granted is False:
            is_team = "team" in access.what
            fix = "List its members under `owners.teams` in the policy." if is_team else ""
            message = f"The token cannot {access.what}: {access.detail}"
            yield warn("no-access", access.what, message, fix)
