"""What a launch has put into the server's container, beyond the image."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.launch.model import Launch
from reviewbot.paths import (
    WORKSPACE,
    absolute,
    is_under,
    is_url,
    last_part,
    split_last,
)
from reviewbot.patterns import lies_in
from reviewbot.unknown import CLOSE, OPEN, choices, expressions

_REMOVERS = ("rm", "unlink", "shred")
# A colon or a space inside an unknown part separates nothing.
_ENTRY = re.compile(f"(?:{OPEN}[^{CLOSE}]*{CLOSE}|[^: ])+")
# Where a server starts, unless a script says so.
_USUAL_FOLDER = "/workspace"


class Container:
    def __init__(
        self, project: Project, effects: Sequence[Effect], servers: Sequence[Launch], engine: str
    ):
        self.project = project
        self.policy = project.policy.patches
        # That of the config. A role may run another.
        self.engine = engine
        self._given = tuple(effect for effect in effects if effect.place == "server")
        self._loaded_from = frozenset(path for server in servers for path in _code_paths(server))

    def __hash__(self) -> int:
        return hash(tuple([(effect.detail, effect.where) for effect in self._given]))

    def __eq__(self, other: object) -> bool:
        """Whether the two answer every question alike."""
        return isinstance(other, Container) and self._inputs == other._inputs

    @property
    def _inputs(self) -> object:
        return self.project, self.engine, self._given, self._loaded_from

    @cached_property
    def effects(self) -> list[Effect]:
        """In order, each with one target, to which symbolic links have been followed."""
        return list(_settled(self._given))

    @cached_property
    def arrivals(self) -> list[Effect]:
        return [e for e in self.effects if e.kind in ("write", "mount") and not is_removal(e)]

    @cached_property
    def _environments(self) -> set[str]:
        folders = (split_last(e.target) for e in self.arrivals if "pyvenv.cfg" in e.target)
        return {folder for folder, name in folders if name == "pyvenv.cfg"}

    @cached_property
    def _own_environments(self) -> tuple[str, ...]:
        own = (each for each in self._environments if not lies_in(each, self.policy.stack_paths))
        return tuple(folder.rstrip("/") + "/" for folder in own)

    @cached_property
    def _copies(self) -> list[Effect]:
        return [effect for effect in self.arrivals if effect.source]

    def in_image(self, path: str) -> bool:
        """Whether `path` is where images keep the stack or their programs."""
        folders = (*self.policy.stack_paths, *self.policy.program_folders)
        return lies_in(path, folders) and not self.in_own_environment(path)

    def in_own_environment(self, path: str) -> bool:
        """Whether `path` is in a virtual environment that this launch made beside the image's."""
        return f"{path}/".startswith(self._own_environments)

    def is_tooling(self, path: str) -> bool:
        """Whether `path` is in a virtual environment of the launch's that no server uses."""
        return self.in_own_environment(path) and not any(
            is_under(path, folder) and self.serves_from(folder) for folder in self._environments
        )

    def serves_from(self, folder: str) -> bool:
        """Whether a server may take its program or its modules from this folder."""
        return any(is_under(path, folder) for path in self._loaded_from)

    def origin(self, path: str) -> str:
        """The address or path that `path` was cloned, copied or unpacked from, else `path`."""
        for effect in reversed(self._copies):
            if effect.kind == "write" and is_under(path, effect.target):
                # Unpacking into a shared folder says nothing of what else is there.
                if path != effect.target and self.is_shared(effect.target):
                    continue
                path = effect.source + path.removeprefix(effect.target)
                if is_url(path):
                    break
        return path

    def content(self, path: str) -> str:
        """As an alteration's detail, it keeps a change to the file from passing as inherited."""
        seen = self.repository_path(self.origin(path))
        content = [self.project.tree.text(seen) or ""] if seen else []
        content += (effect.detail for effect in self.arrivals if effect.target == path)
        return "\n".join(content)

    def is_shared(self, folder: str) -> bool:
        return folder in ("/", *self.policy.scratch_paths, *self.policy.repository_mounts)

    def is_tracked(self, path: str) -> bool:
        """Whether the container sees a file of the repository at `path`."""
        seen = self.repository_path(path)
        return seen is not None and self.project.tree.is_file(seen)

    def is_the_hosts(self, effect: Effect) -> bool:
        """Whether this mounts something that the machine has, rather than the job's own file."""
        source = effect.source
        return (
            (effect.kind, effect.program) == ("mount", "")
            and not is_under(source, WORKSPACE)
            and not lies_in(source, self.policy.scratch_paths)
            and self.repository_path(source) is None
            # Text after the first line is the content of a file that the job wrote.
            and "\n" not in effect.detail
        )

    def repository_path(self, path: str) -> str | None:
        """The repository path that the container sees at `path`, whether or not it exists."""
        for mount, folder in self.policy.repository_mounts.items():
            if is_under(path, mount):
                return (self.project.path(folder).rstrip("/") + path[len(mount) :]).strip("/")
        return None


def is_removal(effect: Effect) -> bool:
    return effect.program in _REMOVERS or (effect.program == "find" and effect.kind == "write")


def search_path(server: Launch, variable: str) -> list[str]:
    """The folders or files that a variable such as `PYTHONPATH` may list."""
    if variable not in server.env:
        return []
    values = choices(server.env[variable])
    entries = (entry for value in values for entry in _ENTRY.findall(value))
    return list(dict.fromkeys(path for entry in entries for path in as_seen_by(server, entry)))


def as_seen_by(server: Launch, path: str) -> list[str]:
    return [absolute(path, folder) for folder in choices(server.cwd or _USUAL_FOLDER)]


def own_entries(server: Launch, variable: str) -> list[str]:
    """`search_path` without what stands for the variable's value in the image."""
    return [
        entry
        for entry in search_path(server, variable)
        if not (entry.startswith(OPEN) and variable in expressions(entry)[0])
        and last_part(entry) not in (f"${variable}", f"${{{variable}}}")
    ]


def _code_paths(server: Launch) -> list[str]:
    program = "".join(server.argv[:1])
    is_bare = last_part(program) == program
    starts = search_path(server, "PATH") if is_bare else as_seen_by(server, program)
    return [*starts, *search_path(server, "PYTHONPATH"), *search_path(server, "PYTHONUSERBASE")]


def _settled(effects: Sequence[Effect]) -> Iterator[Effect]:
    links: dict[str, str] = {}
    for effect in effects:
        for target in choices(effect.target):
            link = next((link for link in links if is_under(target, link)), None)
            replaces_link = link == target and (effect.program == "ln" or is_removal(effect))
            if link and not replaces_link:
                target = links[link] + target[len(link) :]
            yield effect if target == effect.target else replace(effect, target=target)
            if effect.program in ("ln", "mount") and effect.source:
                links[target] = effect.source
