"""Shell code that prepares a server's container, and so all of whose effects count."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import cast

from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect, Place
from reviewbot.interpreter import (
    EVERY_NAME,
    WORD_BREAK,
    Disk,
    File,
    Folder,
    Function,
    NotedVariables,
    Overlay,
    Script,
    Shell,
    State,
    Variables,
    exported,
    follow,
    make_shell,
    run_script,
    run_text,
)
from reviewbot.launch.machine import (
    engine_started,
    image_variables,
    intercept_common,
    provided,
    word_places,
)
from reviewbot.launch.model import Gap, Launch
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.policy.scripts import ScriptsPolicy
from reviewbot.text import shortened
from reviewbot.unknown import spelled

__all__ = ["Folder", "Setup", "run_in_container"]


@dataclass(frozen=True)
class Setup:
    found: bool = True
    effects: tuple[Effect, ...] = ()
    gaps: tuple[Gap, ...] = ()
    reads: frozenset[str] = frozenset()
    # For the command that follows in the same shell.
    exported: Mapping[str, Assignment] = field(default_factory=dict)
    # Those that it starts. Their `env` is whole, and `env_at` has what the code itself set.
    servers: tuple[Launch, ...] = ()
    # The variables that it looked at. Under any others, it would have done the same.
    asked: frozenset[str] = frozenset()

    def may_read(self, names: Iterable[str]) -> bool:
        return EVERY_NAME in self.asked or not self.asked.isdisjoint(names)


class _ServerContainer:
    def __init__(self, policy: ScriptsPolicy) -> None:
        self.policy = policy
        self.effects: dict[Effect, None] = {}
        self.servers: list[Launch] = []

    def intercept(self, shell: Shell, argv: Sequence[str]) -> bool:
        if engine := engine_started(argv, self.policy):
            variables = dict(exported(shell.state.variables))
            server = Launch(
                role="agg",
                engine=engine,
                image="",
                argv=tuple(str(word).replace(WORD_BREAK, " ") for word in argv),
                env={name: str(one.value) for name, one in variables.items()},
                where=shell.where,
                argv_at=word_places(shell, argv),
                env_at={name: one.at for name, one in variables.items() if one.at},
                cwd=str(shell.state.cwd),
            )
            self.servers.append(server)
        return intercept_common(shell, argv)

    def place(self) -> Place:
        return "server"

    def record(self, shell: Shell, effect: Effect) -> None:
        self.effects[effect] = None

    def returned(self, shell: Shell, function: Function) -> None:
        pass


def run_in_container(
    project: Project,
    code: Assignment,
    candidates: Sequence[str],
    folders: Sequence[Folder],
    *,
    env: Mapping[str, str],
    cwd: str,
    files: Mapping[str, Script],
) -> Setup:
    """Run the first of `candidates` that exists, or without any, `code` itself."""
    world, disk = _ServerContainer(project.policy.scripts), Disk(folders)
    overlay: Overlay = {path: File(file.text, file.origin) for path, file in files.items()}
    path = next((path for path in candidates if isinstance(disk.find(overlay, path), File)), None)
    if candidates and path is None:
        return Setup(False, reads=frozenset(disk.reads))
    noted = NotedVariables(image_variables(project.policy.scripts) | provided(env), set())
    shell = make_shell(world, disk, State(cast(Variables, noted), cwd, overlay), code.where)
    shell.via, shell.ambient = (code.where,), project.policy.recipes.ambient_variables
    left: dict[str, Assignment] = {}

    def run() -> None:
        if path:
            run_script(shell, [path])
            return
        run_text(shell, Script(code.value, code.where), "")
        # Only what the code set is kept, so this is no reading of the rest.
        variables = cast(NotedVariables, shell.state.variables).data
        for name, (value, _, where) in exported(variables).items():
            if where and isinstance(value, str):
                left[name] = Assignment(str(value), where)

    gaps = []
    if error := follow(shell, run):
        gaps.append(Gap("effects", error.reason, error.where))
    elif shell.failure:
        message, where = shell.failure
        gaps.append(Gap("effects", f"the setup script fails: {shortened(spelled(message))}", where))
    effects, servers = tuple(world.effects), tuple(world.servers)
    return Setup(
        True, effects, tuple(gaps), frozenset(disk.reads), left, servers, frozenset(noted.asked)
    )
