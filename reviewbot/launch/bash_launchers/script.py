"""From a point whose launcher runs bash scripts to what it would run."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.interpreter import File, Shell, follow
from reviewbot.launch.bash_launchers.entries import LauncherEntry
from reviewbot.launch.bash_launchers.observer import Observer
from reviewbot.launch.bash_launchers.workflow import (
    Launcher,
    distinct_launchers,
    job_shell,
    launcher_names,
    launchers_of,
    run_launcher,
)
from reviewbot.launch.job import job_variables
from reviewbot.launch.model import Aspect, Gap, Launch, Process, Resolution, numbered
from reviewbot.location import Location
from reviewbot.paths import WORKSPACE
from reviewbot.text import shortened
from reviewbot.unknown import spelled, unknown

_Started = TypeVar("_Started", Launch, Process)


def resolve_script(project: Project, point: Point, eval_only: bool) -> Resolution:
    """Under every launcher of the point's label. One that surely fails runs nothing to judge."""
    launchers = launchers_of(project, point.runner)
    chosen = distinct_launchers(project, launchers) if launcher_names(project) else [None]
    runs = [_run(project, point, launcher, eval_only) for launcher in chosen]
    working = [run for run in runs if not any(g.broken and g.aspect == "server" for g in run.gaps)]
    reads = {project.runners_path, *(each.path for each in launchers)}
    kept = working or runs[:1]
    clients = {key: each for run in kept for key, each in numbered(run.clients).items()}
    return replace(
        kept[0],
        launches=tuple(launch for run in kept for launch in run.launches),
        clients=tuple(clients.values()),
        sidecars=_distinct(sidecar for run in kept for sidecar in run.sidecars),
        effects=tuple(dict.fromkeys(effect for run in kept for effect in run.effects)),
        gaps=tuple(dict.fromkeys(gap for run in kept for gap in run.gaps)),
        reads=frozenset(reads.union(*(run.reads for run in runs))),
    )


def _run(project: Project, point: Point, launcher: Launcher | None, eval_only: bool) -> Resolution:
    name, policy = launcher.name if launcher else "", project.policy.scripts
    given = job_variables(project, point, eval_only)
    given["RUNNER_NAME"] = f"{name}_{unknown('the number of the runner')}"
    observer = Observer(policy, project=project, point=point, launcher=name, given=given)
    shell = job_shell(project, point, observer, given)
    if launcher:
        error = follow(shell, partial(run_launcher, shell, project, point, launcher))
    else:
        error = follow(shell, partial(_run_by_convention, shell, observer))
    folder = project.path(policy.benchmarks) + "/"
    gaps = (
        [Gap(aspect, error.reason, error.where) for aspect in ("server", "effects", "client")]
        if error
        else _gaps(shell, observer, eval_only)
    )
    return Resolution(
        point,
        source=next((path for path in shell.scripts if path.startswith(folder)), ""),
        launches=_distinct(observer.launches),
        clients=tuple(observer.clients),
        sidecars=tuple(observer.sidecars),
        effects=tuple(observer.effects()),
        gaps=tuple(gaps),
        reads=frozenset(shell.disk.reads),
    )


def _run_by_convention(shell: Shell, observer: Observer) -> None:
    point = observer.point
    parts = {
        "subdir": observer.given["SCENARIO_SUBDIR"],
        "prefix": point.model_prefix,
        "precision": point.precision,
        "sku": point.sku,
        "framework": point.framework,
        "mtp": "_mtp" if point.fields.get("spec-decoding") == "mtp" else "",
    }
    paths = [template.format_map(parts) for template in observer.policy.conventional_scripts]
    script = next((path for path in paths if isinstance(shell.find(path), File)), paths[-1])
    entry = LauncherEntry(
        ["bash", script], shell.state.variables, [], point.image, workdir="/workspace"
    )
    entry.mounts.append((WORKSPACE, entry.workdir))
    observer.enter(shell, entry)


def _gaps(shell: Shell, observer: Observer, eval_only: bool) -> Iterator[Gap]:
    if observer.launches and (observer.clients or eval_only):
        return
    aspect: Aspect = "client" if observer.launches else "server"
    if shell.failure:
        message, where = shell.failure
        reason = f"the job stops before its {aspect} starts: {shortened(spelled(message), 200)}"
        yield Gap(aspect, reason, where, broken=aspect == "server")
    else:
        where = Location(shell.scripts[-1]) if shell.scripts else observer.point.where
        yield Gap(aspect, f"the scripts start no {aspect} that the policy knows", where)


def _distinct(started: Iterable[_Started]) -> tuple[_Started, ...]:
    by_command = {(tuple(each.argv), tuple(each.env.items())): each for each in started}
    return tuple(by_command.values())
