"""From a point to what it would run, whether a recipe or a script launches it."""

from dataclasses import replace

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.launch.model import Resolution, gap_of
from reviewbot.launch.recipes.reference import find_reference


def resolve_point(project: Project, point: Point, outside: Outside, eval_only: bool) -> Resolution:
    # Imported here so that a run which resolves nothing starts sooner.
    from reviewbot.launch.unread import unread_files

    resolution = _resolved(project, point, outside, eval_only)
    try:
        return replace(resolution, unread=unread_files(project, resolution))
    except Unreadable as error:
        return replace(resolution, gaps=(*resolution.gaps, gap_of(error, point.where)))


def _resolved(project: Project, point: Point, outside: Outside, eval_only: bool) -> Resolution:
    # Imported here so that a run loads only the layout that it meets, if any.
    try:
        reference = find_reference(project, point, eval_only)
        if reference is None:
            from reviewbot.launch.bash_launchers.script import resolve_script

            return resolve_script(project, point, eval_only)
        if reference.is_setting:
            from reviewbot.launch.bash_launchers.recipe import resolve_submitted

            return resolve_submitted(project, point, outside, reference, eval_only)
        from reviewbot.launch.recipes.resolve import resolve_recipe

        return resolve_recipe(project, point, outside, reference, eval_only)
    except Unreadable as error:
        reads = frozenset([error.where.path] if error.where else [])
        return Resolution(point, gaps=(gap_of(error, point.where),), reads=reads)
