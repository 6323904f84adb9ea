"""Finding a recipe's text wherever a launcher script takes it from."""

from dataclasses import replace

from reviewbot.benchmarks.project import Project
from reviewbot.errors import Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.launch.bash_launchers.submission import Submission
from reviewbot.launch.model import Gap, gap_of
from reviewbot.launch.recipes.checkout import described, is_fixed, open_checkout
from reviewbot.launch.recipes.origin import Origin, Staging, in_project, unread_origin
from reviewbot.launch.recipes.reference import Assignment, Reference
from reviewbot.unknown import is_known


def submitted_origin(
    project: Project, submission: Submission, outside: Outside, reference: Reference
) -> Origin:
    origin, script = unread_origin(project, reference), submission.setup_script
    requested = Assignment(script, submission.where) if script else None
    origin = replace(
        origin,
        pin=submission.pin,
        staging=Staging(requested, submission.configs, submission.effects),
        gaps=submission.gaps,
        reads=origin.reads | submission.reads,
    )
    if not submission.recipe_path:
        return in_project(project, origin, reference)
    origin = replace(origin, selector=submission.selector)
    if recipe := submission.recipe:
        # Text that the launcher garbled with an unknown is not a fault of the recipe.
        text = None if submission.gaps and not is_known(recipe.text) else recipe.text
        return replace(origin, text=text, path=(recipe.origin or reference).path)
    return _in_checkout(project, origin, submission, outside, reference)


def _in_checkout(
    project: Project,
    origin: Origin,
    submission: Submission,
    outside: Outside,
    reference: Reference,
) -> Origin:
    policy, path, at = project.policy.recipes, submission.recipe_path, reference.where
    if (pin := origin.pin) is None:
        gap = Gap("server", f"the launcher takes `{path}` from an unknown place", submission.where)
        return replace(origin, gaps=(*origin.gaps, gap))
    tree, gaps = open_checkout(pin, outside, policy, "the recipe", "server")
    label = f"{pin.repository}:{path}"
    origin = replace(origin, path=label, gaps=origin.gaps + gaps)
    try:
        text = tree.text(path) if tree else None
    except Unreadable as error:
        return replace(origin, gaps=(*origin.gaps, Gap("server", str(error), at, external=True)))
    if text is not None:
        try:
            return replace(origin, text=submission.edit(text))
        except Unreadable as error:
            return replace(origin, gaps=(*origin.gaps, gap_of(error, at)))
    if tree is None:
        return origin
    reason = f"`{path}` is not in {described(pin, policy)}, nor copied there by the launcher"
    # A branch may have had the file when the job ran.
    is_sure = is_fixed(pin, policy)
    gap = Gap("server", reason, at, broken=is_sure, external=not is_sure)
    return replace(origin, gaps=(*submission.gaps, gap))
