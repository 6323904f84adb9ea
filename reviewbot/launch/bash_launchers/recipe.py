"""From a point whose row names a recipe with `CONFIG_FILE=` to what it would run."""

from collections.abc import Mapping
from dataclasses import replace

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.launch.bash_launchers.injection import with_requested_length
from reviewbot.launch.bash_launchers.origin import submitted_origin
from reviewbot.launch.bash_launchers.submission import Submission, trace_submissions
from reviewbot.launch.differences import launch_differences
from reviewbot.launch.model import Gap, Resolution
from reviewbot.launch.recipes.checkout import submodule_pin
from reviewbot.launch.recipes.reference import Assignment, Reference, additional_settings
from reviewbot.launch.recipes.resolve import recipe_of, resolve_from, resolve_recipe, stopped
from reviewbot.location import Location


def resolve_submitted(
    project: Project, point: Point, outside: Outside, reference: Reference, eval_only: bool
) -> Resolution:
    """Under every launcher of the point's label that submits a recipe."""

    def simulated(resolution: Resolution, settings: Mapping[str, Assignment]) -> Resolution:
        recipe = recipe_of(resolution)
        if eval_only or recipe is None or recipe.has_roles:
            return resolution
        try:
            given = resolution.launches
            launches = with_requested_length(given, recipe, point, settings, project.policy)
        except Unreadable as error:
            return stopped(resolution, error, reference)
        return replace(resolution, launches=tuple(launches))

    def under(submission: Submission) -> Resolution:
        origin = submitted_origin(project, submission, outside, reference)
        resolution = resolve_from(project, point, outside, reference, origin, eval_only)
        return simulated(resolution, _settings(point, submission) if submission.injected else {})

    # With the submodule came upstream's Python launcher.
    submissions = [] if submodule_pin(project) else trace_submissions(project, point, eval_only)
    if not submissions:
        resolution = resolve_recipe(project, point, outside, reference, eval_only)
        return simulated(resolution, additional_settings(point))
    resolution = under(submissions[0])
    for other in submissions[1:]:
        resolution = _joined(resolution, under(other), other.where)
    return resolution


def _settings(point: Point, submission: Submission) -> dict[str, Assignment]:
    """The variables at submission: the row's own, unless the launcher changed them."""
    written, at = additional_settings(point), submission.where
    return {
        name: written[name] if written.get(name, (None,))[0] == value else Assignment(value, at)
        for name, value in submission.env.items()
    }


def _joined(ours: Resolution, theirs: Resolution, where: Location) -> Resolution:
    """With what another launcher does. One that surely fails runs nothing to judge."""
    ours = replace(ours, reads=ours.reads | theirs.reads)
    if any(gap.broken and gap.aspect == "server" for gap in theirs.gaps):
        return ours
    gaps = [*ours.gaps, *theirs.gaps]
    if any(launch_differences(ours, theirs)):
        gaps.append(Gap("server", "the label's launchers start different servers", where))
    if ours.clients and theirs.clients and _clients(ours) != _clients(theirs):
        gaps.append(Gap("client", "the label's launchers start different clients", where))
    pins = {(pin.repository, pin.ref) for pin in ours.pins}
    return replace(
        ours,
        effects=tuple(dict.fromkeys([*ours.effects, *theirs.effects])),
        gaps=tuple(dict.fromkeys(gaps)),
        pins=(*ours.pins, *(pin for pin in theirs.pins if (pin.repository, pin.ref) not in pins)),
        data_files=ours.data_files | theirs.data_files,
    )


def _clients(resolution: Resolution) -> object:
    return [(client.argv, client.env) for client in resolution.clients]
