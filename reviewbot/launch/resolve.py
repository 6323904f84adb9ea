"""From a point to what it would run, whether a recipe or a script launches it."""

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.launch.model import Resolution, gap_of


def resolve_point(project: Project, point: Point, outside: Outside, eval_only: bool) -> Resolution:
    # Imported here so that a run which resolves nothing does not load the interpreter.
    from reviewbot.launch.recipes.reference import find_reference

    try:
        if find_reference(project, point) is not None:
            from reviewbot.launch.recipes.resolve import resolve_recipe

            return resolve_recipe(project, point, outside, eval_only=eval_only)
        from reviewbot.launch.scripts.resolve import resolve_script

        return resolve_script(project, point, outside, eval_only=eval_only)
    except Unreadable as error:
        reads = frozenset([error.where.path] if error.where else [])
        return Resolution(point, gaps=(gap_of(error, point.where),), reads=reads)
