"""What a launcher does around `srtctl apply`: which checkout, which recipe, and what it edits."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.errors import Unreadable
from reviewbot.interpreter import (
    Environment,
    File,
    Invocation,
    Script,
    Shell,
    Unsupported,
    edited,
    follow,
    invocation,
    masked,
    parse_options,
    split_fields,
)
from reviewbot.launch.bash_launchers.host import Host
from reviewbot.launch.bash_launchers.workflow import (
    Launcher,
    distinct_launchers,
    job_shell,
    launchers_of,
    run_launcher,
)
from reviewbot.launch.job import job_variables
from reviewbot.launch.model import Gap, Pin
from reviewbot.launch.recipes.checkout import repository_at
from reviewbot.location import Location
from reviewbot.paths import absolute, is_under, last_part
from reviewbot.text import shortened
from reviewbot.unknown import OPEN, choices, is_known, spelled, unknown

_UNMODELLED = "the launcher changes the recipe in a way that cannot be followed"
_DEFAULT_MOUNTS = re.compile(r"^default_mounts:[ \t]*\n((?:[ \t].*\n?|\n)*)", re.MULTILINE)


@dataclass(frozen=True)
class Submission:
    # The `srtctl apply` line; the launcher, if that is never reached.
    where: Location
    pin: Pin | None = None
    # From the top of the checkout; empty if `srtctl apply` is never reached.
    recipe_path: str = ""
    selector: str | None = None
    # None when the recipe is the checkout's own, to which `edit` applies the launcher's changes.
    recipe: Script | None = None
    # Each a run of `sed`, or text to append.
    edits: tuple[Invocation | str, ...] = ()
    # As the injector saw it, if it ran.
    env: Mapping[str, str] = field(default_factory=dict)
    injected: bool = False
    setup_script: str | None = None
    # What the launcher put into the checkout's `configs/`, by its path in the container.
    configs: Mapping[str, Script] = field(default_factory=dict)
    effects: tuple[Effect, ...] = ()
    gaps: tuple[Gap, ...] = ()
    reads: frozenset[str] = frozenset()

    def edit(self, text: str) -> str:
        for call in self.edits:
            try:
                if isinstance(call, str):
                    text += call
                else:
                    text = edited(call.script, call.extended, call.quiet, text)
            except Unsupported:
                raise Unreadable(_UNMODELLED, self.where) from None
        return text


def trace_submissions(project: Project, point: Point, eval_only: bool) -> list[Submission]:
    """That of the label's most common launcher, then of the others that reach `srtctl apply`."""
    launchers = launchers_of(project, point.runner)
    present = [each for each in launchers if project.tree.is_file(each.path)]
    if not present:
        return []
    first, *rest = (
        _traced(project, point, each, eval_only) for each in distinct_launchers(project, present)
    )
    reads = first.reads.union(
        [project.runners_path], (each.path for each in launchers), *(each.reads for each in rest)
    )
    return [replace(first, reads=reads), *(each for each in rest if each.recipe_path)]


def _traced(project: Project, point: Point, launcher: Launcher, eval_only: bool) -> Submission:
    world = _Submitter(project.policy.scripts)
    given = job_variables(project, point, eval_only) | {"RUNNER_NAME": f"{launcher.name}_0"}
    shell, error = job_shell(project, point, world, given), None
    with suppress(_Submitted):
        error = follow(shell, partial(run_launcher, shell, project, point, launcher))
    submission = world.submissions[0] if world.submissions else Submission(Location(launcher.path))
    gaps = list(submission.gaps)
    if error:
        gaps.append(Gap("server", error.reason, error.where))
    elif not world.submissions:
        message, where = shell.failure or ("", submission.where)
        reason = f"the launcher never reaches `srtctl apply`: {shortened(spelled(message), 200)}"
        gaps.append(Gap("server", reason.rstrip(": "), where, broken=shell.failure is not None))
    elif any(replace(each, where=submission.where) != submission for each in world.submissions):
        gaps.append(
            Gap("server", "what the launcher submits depends on the machine", submission.where)
        )
    return replace(submission, gaps=tuple(gaps), reads=frozenset(shell.disk.reads))


class _Submitted(Exception):
    """The rest of the launcher only collects results."""


@dataclass
class _Submitter(Host):
    submissions: list[Submission] = field(default_factory=list)
    _pins: dict[str, Pin] = field(default_factory=dict)
    _fetched: str = ""
    _edits: list[tuple[str, Invocation | str]] = field(default_factory=list)
    _injected_with: Mapping[str, str] | None = None

    def intercept(self, shell: Shell, argv: Sequence[str]) -> bool:
        names = [last_part(word) for word in argv[:4]]
        if "srtctl" in names and "apply" in names:
            self.submissions.append(self._submission(shell, argv[names.index("apply") + 1 :]))
            if shell.state.certain:
                raise _Submitted
        elif self.policy.injector in names[:2]:
            self._injected_with = dict(Environment(shell.state.variables))
        elif names[0] == "git":
            self._note_checkout(shell, argv)
            return False
        elif names[0] != "sed" or not self._defer_edit(shell, argv):
            return super().intercept(shell, argv)
        shell.write(unknown(f"$({' '.join(names)})"))
        shell.state.status = None
        return True

    def record(self, shell: Shell, effect: Effect) -> None:
        is_text = effect.kind == "write" and not effect.program and is_known(effect.detail)
        if is_text and shell.content(effect.target).text.startswith(OPEN):
            self._edits.append((shell.on_disk(effect.target), effect.detail))
        else:
            super().record(shell, effect)

    def _note_checkout(self, shell: Shell, argv: Sequence[str]) -> None:
        git = parse_options(argv[1:], "-C -c", ordered=True)
        folder = absolute(git.value("-C") or ".", shell.state.cwd)
        verb, *rest = git.operands or [""]
        words = parse_options(rest, "-b -B -c --branch --depth --filter")
        if verb == "clone" and words.operands:
            url, name, *_ = (*words.operands, last_part(words.operands[0]).removesuffix(".git"))
            branch = str(words.value("-b", "--branch")) or None
            self._pins[absolute(name, folder)] = Pin(repository_at(url), branch, shell.where)
        elif verb == "fetch" and len(words.operands) > 1:
            self._fetched = words.operands[1]
        elif verb in ("checkout", "switch", "reset") and "--" not in rest and words.operands:
            ref = self._fetched if words.operands[0] == "FETCH_HEAD" else words.operands[0]
            if pin := self._pins.get(folder):
                self._pins[folder] = Pin(
                    pin.repository, str(ref).removeprefix("origin/"), shell.where
                )

    def _defer_edit(self, shell: Shell, argv: Sequence[str]) -> bool:
        """Keep a `sed -i` of the checkout's own files until their text is at hand."""
        try:
            call = invocation(argv)
        except Unsupported:
            return False
        if not call.in_place or any(is_known(shell.content(path).text) for path in call.paths):
            return False
        self._edits += [(shell.on_disk(path), call) for path in call.paths]
        return True

    def _submission(self, shell: Shell, arguments: Sequence[str]) -> Submission:
        words = parse_options(arguments, "-f -o --file --config --output --tags --setup-script")
        written, *selector = split_fields(words.value("-f", "--file", "--config"), ":", 1)
        path, env = shell.on_disk(written), dict(Environment(shell.state.variables))
        checkout = next((f for f in reversed(self._pins) if is_under(shell.state.cwd, f)), "")
        content, gaps = shell.content(path), []
        is_outside = content.text.startswith(OPEN)
        changes = (e for e, _, target in self.recorded if target == path and e.kind != "touch")
        if not is_known(content.text) and (change := next(changes, None)):
            gaps.append(Gap("server", _UNMODELLED, change.where))
        return Submission(
            where=shell.where,
            pin=self._pins.get(checkout) if is_under(path, checkout) or not is_outside else None,
            recipe_path=path.removeprefix(f"{checkout}/"),
            selector=str(selector[0]) if selector else None,
            recipe=None if is_outside else Script(str(content.text), content.origin),
            edits=tuple(call for target, call in self._edits if target == path),
            env=self._injected_with or env,
            injected=self._injected_with is not None,
            setup_script=str(words.value("--setup-script")) or env.get("SRTCTL_SETUP_SCRIPT"),
            configs=dict(_configs(shell, f"{checkout}/configs", "/configs")),
            effects=(*self.effects(), *_mounts(shell)),
            gaps=tuple(gaps),
        )


def _configs(shell: Shell, folder: str, seen_at: str) -> Iterator[tuple[str, Script]]:
    for name in sorted(shell.disk.names(shell.state.files, folder)):
        shell.spend(1)
        found = shell.find(f"{folder}/{name}")
        if isinstance(found, File) and (found.origin or f"{folder}/{name}" in shell.state.files):
            yield f"{seen_at}/{name}", Script(str(found.text), found.origin)
        else:
            yield from _configs(shell, f"{folder}/{name}", f"{seen_at}/{name}")


def _mounts(shell: Shell) -> Iterator[Effect]:
    """The cluster's `default_mounts`, which every container of the job gets."""
    settings = shell.content("srtslurm.yaml")
    for text in choices(settings.text):
        hidden, table = masked(text)
        for line in "".join(_DEFAULT_MOUNTS.findall(hidden)).splitlines():
            outside, colon, inside = (
                part.strip(" \t'\"").translate(table) for part in line.partition(": ")
            )
            if colon and not outside.startswith("#"):
                yield Effect(
                    "mount",
                    "server",
                    inside,
                    outside,
                    settings.origin or shell.where,
                    source=outside,
                )
