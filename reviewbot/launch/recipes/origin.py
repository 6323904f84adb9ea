"""Finding a recipe's text: in the project, or wherever a launcher script takes it from."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.errors import Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import strict_text
from reviewbot.launch.model import Gap, Pin, gap_of
from reviewbot.launch.recipes.checkout import (
    GITMODULES,
    described,
    is_fixed,
    open_checkout,
    submodule_pin,
)
from reviewbot.launch.recipes.reference import Reference
from reviewbot.launch.unknown import is_known

if TYPE_CHECKING:
    from reviewbot.launch.scripts.submission import Submission


@dataclass(frozen=True)
class Origin:
    """`text` is None when the recipe cannot be had, and then `gaps` says why."""

    path: str
    selector: str | None
    text: str | None = None
    pin: Pin | None = None
    submission: "Submission | None" = None
    gaps: tuple[Gap, ...] = ()
    reads: frozenset[str] = frozenset()
    # The same under each other launcher of the point's label that submits a recipe.
    others: tuple["Origin", ...] = ()


def find_origin(
    project: Project, point: Point, outside: Outside, reference: Reference, eval_only: bool
) -> Origin:
    pin = submodule_pin(project)
    reads = {reference.path, project.path(project.policy.recipes.submodule)}
    origin = Origin(reference.path, reference.selector, pin=pin, reads=frozenset(reads))
    # With the submodule came upstream's Python launcher, which is modelled rather than read.
    if pin:
        return _in_project(project, replace(origin, reads=origin.reads | {GITMODULES}), reference)
    if not reference.is_setting or not project.find([project.policy.layout.launchers]):
        return _in_project(project, origin, reference)
    # Imported here so that a recipe with no bash around it does not load the interpreter.
    from reviewbot.launch.scripts.submission import trace_submission

    submission = trace_submission(project, point, outside, eval_only)
    if not submission:
        return _in_project(project, origin, reference)
    first, *others = (
        _as_submitted(project, origin, each, outside, reference)
        for each in (submission, *submission.others)
    )
    return replace(first, others=tuple(others))


def _as_submitted(
    project: Project,
    origin: Origin,
    submission: "Submission",
    outside: Outside,
    reference: Reference,
) -> Origin:
    origin = replace(
        origin,
        pin=submission.pin,
        submission=submission,
        gaps=submission.gaps,
        reads=origin.reads | submission.reads,
    )
    if not submission.recipe_path:
        return _in_project(project, origin, reference)
    origin = replace(origin, selector=submission.selector)
    if recipe := submission.recipe:
        # Text that the launcher garbled with an unknown is not a fault of the recipe.
        text = None if submission.gaps and not is_known(recipe.text) else recipe.text
        return replace(origin, text=text, path=(recipe.origin or reference).path)
    return _in_checkout(project, origin, submission, outside, reference)


def _in_project(project: Project, origin: Origin, reference: Reference) -> Origin:
    if (content := project.tree.read(origin.path)) is not None:
        reads = origin.reads | {project.tree.real_path(origin.path) or origin.path}
        return replace(origin, text=strict_text(content, origin.path), reads=reads)
    if origin.gaps:
        return origin
    reason = f"the recipe `{origin.path}` does not exist"
    if reference.is_setting and not origin.pin:
        reason += ", and no launcher says which srt-slurm checkout would hold it"
    return replace(origin, gaps=(Gap("server", reason, reference.where, broken=True),))


def _in_checkout(
    project: Project,
    origin: Origin,
    submission: "Submission",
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
