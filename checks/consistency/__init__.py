"""Rule 18: every point can launch, and runs what its row publishes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from reviewbot.benchmarks.jobs import is_video
from reviewbot.benchmarks.point import Point
from reviewbot.engine.finding import (
    CONSISTENCY,
    Finding,
    Status,
    fail,
    graded,
    hold,
    unverified,
    warn,
)
from reviewbot.engine.launches import gap_finding, judge_launches
from reviewbot.engine.settings import doubt_findings
from reviewbot.engine.unswept import unswept_changes
from reviewbot.errors import BrokenFile
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import affected, new_entries, submitted_points
from reviewbot.launch.flags.effective import Server, servers_of
from reviewbot.launch.model import Pin, Resolution
from reviewbot.launch.recipes.checkout import described, is_fixed
from reviewbot.launch.recipes.resolve import has_eval_recipe
from reviewbot.launch.speculation import speculation_of
from reviewbot.paths import last_part
from reviewbot.policy.model import Policy
from reviewbot.text import counted
from reviewbot.unknown import is_known

from . import declarations
from .agreement import disagreements
from .changelog import changelog_findings, unasked_video, untold_losses
from .git_installs import git_installs
from .images import image_findings
from .nodes import node_findings
from .offload import offload_findings
from .settings import Agreements
from .video import video_findings

TITLE = "Consistency"
NOT_APPLICABLE = "No config, recipe, script, pin or changelog changed."
PASSED = "Every affected point can launch, and agrees with its master config."
CODES = {
    "row-mismatch": "A row and its launch disagree.",
    "unlabelled-draft": "The server drafts under the label `none`.",
    "short-context": "A request does not fit the context length.",
    "stream-interval": "The stream interval is above the limit.",
    "moving-pin": "srt-slurm or Dynamo follows a branch.",
    "moving-install": "An installed package follows a branch.",
    "image-name": "The image is no valid name.",
    "image-missing": "The image is not in its registry.",
    "image-private": "The image is not public.",
    "image-unreadable": "The registry could not be asked.",
    "repeated-key": "A YAML file repeats a key.",
    "shared-name": "Points share an `exp-name`.",
    "unswept": "No changelog entry names a changed launch.",
    "untold-removal": "No changelog entry tells of a removed config.",
    "retired-but-kept": "A retired config remains.",
    "retired-unknown": "A retired config never existed.",
    "changelog-rewritten": "Earlier changelog text has changed.",
    "changelog-field": "An entry lacks a key.",
    "changelog-clash": "Two keys of an entry exclude each other.",
    "changelog-link": "An entry links another pull request.",
    "changelog-key": "An entry names no config.",
    "changelog-place": "An entry is in the wrong file.",
    "video-not-asked": "An entry asks for no video job.",
    "video-image": "A video point's image has no digest.",
    "video-nodes": "A video point takes more than one node.",
    "video-concurrency": "A video point's concurrency is not 1.",
    "too-few-nodes": "The workers do not fit the recipe's nodes.",
    "unpublished-offload": "A host cache runs under `kv-offloading: none`.",
    "absent-offload": "No host cache is seen under `kv-offloading: dram`.",
    "other-offload": "The host cache is another than the row's, or is not known.",
    "host-memory": "Host caches exceed the row's budget.",
}

_BITS = re.compile(r"(?:^|[-_.])(?:mx|nv)?(?:fp|bf|int)(4|8|16)(?![a-z0-9])")
_FIX_CONFIG = "Fix this so that the config generates its points."
_FIX_CHANGELOG = "Fix the changelog: an entry starts in column 1, and its keys are indented alike."


def applies(facts: Facts) -> bool:
    return declarations.touches_benchmarks(facts) or bool(affected(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    # Whatever else is said of a file that cannot be read would be false.
    readers = ((new_entries, _FIX_CHANGELOG), (affected, _FIX_CONFIG))
    for read, fix in () if facts.audit else readers:
        try:
            read(facts)
        except BrokenFile as error:
            yield fail("broken", error.reason, error.reason, fix, error.where, owner=CONSISTENCY)
            return
    if facts.audit:
        for problem in facts.head.problems:
            yield fail("broken", problem.reason, problem.reason, _FIX_CONFIG, problem.where)
    else:
        yield from changelog_findings(facts)
        yield from unswept_changes(facts)
        yield from untold_losses(facts)
        yield from unasked_video(facts)
    yield from _declarations(facts)
    yield from _said_once(list(judge_launches(facts, partial(_launch, facts))))
    yield from _eval_recipes(facts)
    yield from image_findings(facts)


def _declarations(facts: Facts) -> Iterator[Finding]:
    for repeat in declarations.repeated_keys(facts):
        message = f"The key `{repeat.key}` is repeated, and only its last value counts."
        yield warn("repeated-key", repeat.key, message, "Keep one of them.", repeat.where)
    for points in declarations.name_collisions(facts):
        name = points[0].fields["exp-name"]
        twin = next(point for point in points[1:] if point.fields["exp-name"] == name)
        message = (
            f"{counted(len(points), 'point')} have no `exp-name` of their own: "
            f"`{points[0].label}` and `{twin.label}` are both `{name}`."
        )
        fix = "Make sure that nothing keeps results or logs under that name alone."
        yield warn("shared-name", name, message, fix, twin.where, tuple(points))


def _launch(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    policy = facts.policy
    yield from _cannot_launch(resolution)
    for mismatch in disagreements(resolution, policy):
        status = Status(policy.of(Agreements).mismatches.get(mismatch.field, "fail"))
        fix = "Correct one of the two: results are published under the master config's values."
        yield graded(status, "row-mismatch", repr(mismatch[:3]), str(mismatch), fix, mismatch.where)
    yield from _moving(resolution.pins, "moving-pin", "The launch is orchestrated by", policy)
    installs = git_installs(resolution, facts.head.project)
    yield from _moving(installs, "moving-install", "The server's container installs", policy)
    if is_video(resolution.point):
        yield from video_findings(resolution, facts)
    yield from _label(resolution, policy)
    yield from _precision(resolution.point)
    yield from node_findings(resolution, facts.head.project)
    yield from offload_findings(facts, resolution)
    for server in servers_of(resolution, policy.flags):
        if resolution.point.agentic:
            yield from _stream_interval(server, policy)
        elif lengths := resolution.point.lengths:
            yield from _context(server, *lengths, policy)


def _moving(pins: Iterable[Pin], code: str, opening: str, policy: Policy) -> Iterator[Finding]:
    for pin in pins:
        if not is_fixed(pin, policy.recipes):
            message = f"{opening} {described(pin, policy.recipes)}."
            grade = policy.of(Agreements).moving_pin if is_known(pin.ref or "") else "unverified"
            fix = "Use a commit or a release tag."
            yield graded(grade, code, f"{pin.repository}@{pin.ref}", message, fix, pin.where)


def _label(resolution: Resolution, policy: Policy) -> Iterator[Finding]:
    point = resolution.point
    is_plain = point.fields.get("spec-decoding", "none") == "none"
    if is_plain and resolution.recipe and (speculation := speculation_of(resolution, policy)):
        message = "The recipe drafts, but its results are published as `spec-decoding: none`."
        status = Status(policy.of(Agreements).mismatches.get("spec-decoding", "fail"))
        fix = "Label the row `mtp` or `draft_model`."
        yield graded(status, "unlabelled-draft", "", message, fix, speculation.where)


def _precision(point: Point) -> Iterator[Finding]:
    """A wider checkpoint may be quantized at load, but a narrower one never gets its bits back."""
    stored, stated = (
        min(map(int, _BITS.findall(last_part(name).lower())), default=None)
        for name in (point.model, point.precision)
    )
    if stored and stated and stored < stated:
        message = (
            f"By its name, `{point.model}` has {stored}-bit weights, but its results are "
            f"published as `precision: {point.precision}`."
        )
        subject, where = f"{point.model} {point.precision}", point.entry.at("precision")
        yield hold("row-mismatch", subject, message, "Correct one of the two.", where)


def _said_once(findings: list[Finding]) -> Iterator[Finding]:
    """A point that cannot launch, or follows a branch, fails here; it is not also unverified."""
    failed = [finding for finding in findings if finding.status is Status.FAIL]
    twins = {(one.cause, one.points, one.inherited) for one in failed}
    unpinned = {
        finding.points
        for finding in failed
        if finding.code == "moving-pin" and not finding.inherited
    }
    for finding in findings:
        is_twin = (finding.cause, finding.points, finding.inherited) in twins
        if not (is_twin and finding.status is Status.UNVERIFIED) and not (
            finding.external and finding.points in unpinned
        ):
            yield finding


def _cannot_launch(resolution: Resolution) -> Iterator[Finding]:
    return (gap_finding(gap, "fail") for gap in resolution.gaps if gap.broken)


def _eval_recipes(facts: Facts) -> Iterator[Finding]:
    for point in submitted_points(facts):
        if has_eval_recipe(facts.head.project, point):
            for finding in _cannot_launch(facts.head.resolve(point, eval_only=True)):
                yield replace(finding, points=(point,))


def _stream_interval(server: Server, policy: Policy) -> Iterator[Finding]:
    names, limit = policy.of(Agreements).stream_settings, policy.of(Agreements).max_stream_interval
    given = server.settings.matching(names)
    if all(setting.known for setting in given):
        yield from doubt_findings(server.settings.doubts_about(*names))
    for setting in given:
        fix = f"Set it to at most {limit} in every role."
        if not setting.known:
            message = f"`{setting}` is unknown."
            yield unverified("stream-interval", setting.canonical, message, fix, setting.where)
        elif (setting.number or 0) > limit:
            message = (
                f"`{setting}` is above the `stream-interval` limit of {limit} for agentic points."
            )
            yield fail("stream-interval", setting.canonical, message, fix, setting.where)


def _context(server: Server, isl: int, osl: int, policy: Policy) -> Iterator[Finding]:
    needed = isl if server.launch.role == "prefill" else isl + osl
    for setting in server.settings.matching(policy.of(Agreements).context_settings):
        # Zero and negative values leave the length to the engine.
        if 0 < (setting.quantity or 0) < needed:
            message = f"`{setting}` cannot hold a request of {needed} tokens."
            subject = f"{setting.canonical} {needed}"
            fix = f"Set it to at least {needed}."
            yield fail("short-context", subject, message, fix, setting.where)
