"""Noting the servers, clients and sidecars that a job starts, and when its server is ready."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.evidence.registry import parse_image
from reviewbot.interpreter import (
    WORD_BREAK,
    File,
    Function,
    Shell,
    Written,
    exported,
    run_program,
)
from reviewbot.launch.bash_launchers.host import Host
from reviewbot.launch.machine import command_names, engine_started, word_places
from reviewbot.launch.model import Launch, Process, Role
from reviewbot.unknown import is_known, unknown

_QUERIES = frozenset({"--help", "-h", "--version"})
_CONFIGURATION = (".json", ".toml", ".yaml", ".yml")
_ENROOT_USER = re.compile(r"^[^/#:@]+@(?!sha256:)")


@dataclass(kw_only=True)
class Observer(Host):
    project: Project
    point: Point
    launcher: str
    # The workflow's variables, which are no part of a launch while they are only handed on.
    given: Mapping[str, str]
    launches: list[Launch] = field(default_factory=list)
    clients: list[Process] = field(default_factory=list)
    sidecars: list[Process] = field(default_factory=list)

    def intercept(self, shell: Shell, argv: Sequence[str]) -> bool:
        policy, names = self.policy, command_names(argv)
        if not _QUERIES.isdisjoint(argv[1:4]):
            return super().intercept(shell, argv)
        if engine := engine_started(argv, policy):
            self._serve(shell, argv, engine)
        elif names[0] in policy.clients or names[1] in policy.clients:
            self._benchmark(shell, argv)
        elif names[0] in policy.sidecars or names[1] in policy.sidecars:
            self.sidecars.append(self._process(shell, argv))
        else:
            return super().intercept(shell, argv)
        shell.write(unknown(f"$({names[0]})"))
        shell.state.status = None
        return True

    def returned(self, shell: Shell, function: Function) -> None:
        container = self.container
        if function.name in self.policy.readiness and container and container.serves:
            is_shared = function.at and self.project.matches(
                function.at.path, self.policy.libraries
            )
            if is_shared and container.place == "server":
                container.place = "client"

    def _serve(self, shell: Shell, argv: Sequence[str], engine: str) -> None:
        container = self.container
        if container:
            if container.place is None:
                container.place = "server"
                shell.report("opaque", "what ran between the benchmark client and this server")
            container.serves, container.place = True, "server"
            # What followed an earlier server precedes this one.
            self.recorded[:] = [
                each._replace(effect=replace(each.effect, place="server"))
                if each.container is container and each.effect.place == "client"
                else each
                for each in self.recorded
            ]
        else:
            reason = "the installation on the host, where this server runs outside any container"
            self.record(shell, Effect("opaque", "server", reason, "", shell.where))
        process = self._process(shell, argv)
        variables = shell.state.variables
        self.launches.append(
            Launch(
                role=self._role(" ".join(argv)),
                engine=engine,
                image=self._image(container.image if container else ""),
                argv=process.argv,
                env=process.env,
                where=shell.where,
                argv_at=word_places(shell, argv),
                env_at={name: variables[name].at or shell.where for name in process.env},
                files=_named_files(shell, process),
                launcher=self.launcher,
                cwd=str(shell.state.cwd),
            )
        )

    def _benchmark(self, shell: Shell, argv: Sequence[str]) -> None:
        # A file that only bears the client's name is read like any other program.
        found = shell.find(argv[1]) if len(argv) > 1 and argv[1].endswith(".py") else None
        path = found.origin.path if isinstance(found, File) and found.origin else ""
        if path and not self.project.matches(path, self.project.policy.layout.client_files):
            run_program(shell, argv)
        self.clients.append(self._process(shell, argv))
        if self.container and self.container.serves:
            self.container.place = None

    def _process(self, shell: Shell, argv: Sequence[str]) -> Process:
        env = {
            str(name): str(value)
            for name, (value, _, at) in exported(shell.state.variables).items()
            if at and (value != self.given.get(name) or _is_literal(value))
        }
        return Process(tuple(str(word).replace(WORD_BREAK, " ") for word in argv), shell.where, env)

    def _role(self, command: str) -> Role:
        if not self.point.multinode:
            return "agg"
        roles = self.policy.roles.items()
        return next((role for pattern, role in roles if re.search(pattern, command)), "agg")

    def _image(self, used: str) -> str:
        """The point's own, unless the container plainly runs another."""
        name = used.removeprefix("docker://")
        if not name or not is_known(name) or name.startswith("/") or name.endswith(".sqsh"):
            return self.point.image
        # Enroot takes a user before the registry, and a digest in the place of a tag.
        name = _ENROOT_USER.sub("", name).replace(":sha256:", "@sha256:")
        return self.point.image if _is_spelling_of(name, self.point.image) else name


def _is_literal(value: object) -> bool:
    """Whether a script spells the value out, rather than handing it on."""
    return isinstance(value, Written) and bool(value) and not value.pieces


@lru_cache(maxsize=256)
def _is_spelling_of(used: str, image: str) -> bool:
    """Whether registry, owner, name and tag agree. A launcher may leave a digest out."""
    meant = (parse_image(image), parse_image(image.partition("@")[0]))
    parsed = parse_image(used)
    return parsed in meant if parsed else used.replace("#", "/") == image.replace("#", "/")


def _named_files(shell: Shell, process: Process) -> dict[str, str]:
    words = (word.rpartition("=")[2] if word[:1] == "-" else word for word in process.argv)
    names = (name for name in (*words, *process.env.values()) if name.endswith(_CONFIGURATION))
    return {name: str(found.text) for name in names if isinstance(found := shell.find(name), File)}
