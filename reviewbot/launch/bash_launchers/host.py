"""The host of a job: Slurm, Docker, and the containers that they start."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from reviewbot.effect import Effect, Place
from reviewbot.interpreter import (
    File,
    Function,
    Shell,
    Variables,
    View,
    fresh_state,
    integer,
    parse_options,
    past,
    started,
)
from reviewbot.launch.bash_launchers.entries import LauncherEntry, docker_entry, slurm_entry
from reviewbot.launch.machine import JOB, image_variables, intercept_common, provided
from reviewbot.paths import absolute, is_under, last_part
from reviewbot.policy.scripts import ScriptsPolicy
from reviewbot.unknown import unknown

MAX_RANKS = 32

_IMAGE_BUILDERS = ("mksquashfs", "docker build", "docker commit", "docker cp", "enroot export")


@dataclass(eq=False)
class StartedContainer:
    image: str
    view: View
    variables: Variables
    workdir: str
    # How many effects had been recorded when it started.
    since: int
    serves: bool = False
    place: Place | None = "server"


class Recorded(NamedTuple):
    effect: Effect
    container: StartedContainer | None
    on_disk: str


@dataclass
class Host:
    policy: ScriptsPolicy
    container: StartedContainer | None = None
    containers: list[StartedContainer] = field(default_factory=list)
    recorded: list[Recorded] = field(default_factory=list)
    _named: dict[str, StartedContainer] = field(default_factory=dict)
    # The image that each squash file was imported from.
    _images: dict[str, str] = field(default_factory=dict)
    _nodes: int = 1

    def place(self) -> Place | None:
        return self.container.place if self.container else "host"

    def record(self, shell: Shell, effect: Effect) -> None:
        self.recorded.append(Recorded(effect, self.container, shell.view.on_disk(effect.target)))

    def returned(self, shell: Shell, function: Function) -> None:
        pass

    def intercept(self, shell: Shell, argv: Sequence[str]) -> bool:
        program = last_part(argv[0]).replace("podman", "docker")
        words = argv[2:] if argv[1:2] == ["container"] else argv[1:]
        command = f"{program} {words[0] if words else ''}"
        if program in ("srun", "sbatch"):
            (self._srun if program == "srun" else self._sbatch)(shell, slurm_entry(shell, words))
        elif command in ("docker run", "docker exec"):
            self.enter(shell, docker_entry(shell, words[1:], command == "docker exec"))
        elif command == "enroot import":
            listed = parse_options(words[1:], "-o -a --output --arch")
            self._images[listed.value("-o", "--output")] = "".join(listed.operands[:1])
            shell.state.status = None
        elif program in _IMAGE_BUILDERS or command in _IMAGE_BUILDERS:
            reason = f"the image as `{' '.join(argv[:2])}` leaves it"
            self.record(shell, Effect("opaque", "server", reason, " ".join(argv), shell.where))
            shell.state.status = None
        else:
            return intercept_common(shell, argv)
        return True

    def enter(self, shell: Shell, entry: LauncherEntry) -> None:
        container = self._named.get(entry.name) if not entry.image else None
        outer = self.container, shell.view
        self.container = container = container or self._create(shell, entry)
        for word in entry.unread:
            shell.report("opaque", f"the container's option {word}")
        shell.view = container.view
        variables = container.variables | entry.variables
        state = fresh_state(shell, variables, absolute(entry.workdir or container.workdir, "/"))
        started(shell, entry.command or [":"], state)
        self.container, shell.view = outer

    def effects(self) -> list[Effect]:
        """What happened in a server's container, or reached it through a mount; then the rest."""
        servers = [each for each in self.containers if each.serves] or self.containers
        effects = []
        for index, (effect, container, path) in enumerate(self.recorded):
            if container in servers or (
                not container and (effect.place == "server" or effect.is_tuning)
            ):
                effects.append(effect)
                continue
            if container and effect.kind != "mount":
                effects.append(replace(effect, place="client"))
            later = (each for each in servers if each.since > index)
            for inside, outside in (mount for each in later for mount in each.view.mounts):
                if effect.kind in ("write", "patch") and is_under(path, outside):
                    effects.append(
                        replace(effect, place="server", target=inside + path[len(outside) :])
                    )
        return effects

    def _create(self, shell: Shell, entry: LauncherEntry) -> StartedContainer:
        mounts = [
            (absolute(inside, "/"), shell.on_disk(outside)) for outside, inside in entry.mounts
        ]
        view = View(f"/.container-{len(self.containers)}", sorted(mounts, reverse=True))
        variables = image_variables(self.policy) | entry.variables
        image = self._images.get(entry.image, entry.image)
        container = StartedContainer(
            image, view, variables, entry.workdir or "/", len(self.recorded)
        )
        self.containers.append(container)
        self._named[entry.name] = self.container = container
        for outside, inside in entry.mounts:
            found = shell.find(outside)
            detail = f"{outside}\n{found.text}" if isinstance(found, File) else outside
            shell.report("mount", absolute(inside, "/"), detail, str(outside))
        for tuning in ("sysctl", "ulimit"):
            if values := entry.values(f"--{tuning}"):
                shell.report("run", tuning, " ".join(sorted(values)))
        return container

    def _sbatch(self, shell: Shell, entry: LauncherEntry) -> None:
        self._nodes = integer(entry.value("-N", "--nodes")) or 1
        sizes = dict.fromkeys(("SLURM_NNODES", "SLURM_JOB_NUM_NODES"), str(self._nodes))
        place = {
            "SLURM_SUBMIT_DIR": shell.state.cwd,
            "SLURM_JOB_NODELIST": unknown("$SLURM_JOB_NODELIST"),
        }
        state = fresh_state(shell, entry.variables | provided(JOB | sizes | place))
        command = entry.command if entry.value("--wrap") else ["bash", *entry.command]
        descriptors = shell.descriptors
        # The job's output goes to a log, and not to the script that submits it.
        shell.descriptors = {**descriptors, 1: ""}
        started(shell, command, state)
        shell.descriptors = descriptors
        shell.write(unknown("$(sbatch)"))
        shell.state.status = None

    def _srun(self, shell: Shell, entry: LauncherEntry) -> None:
        """Every task is run if the first starts a container, since their roles differ."""
        tasks = integer(entry.value("-n", "--ntasks", "-N", "--nodes")) or self._nodes
        if tasks > MAX_RANKS:
            raise past(MAX_RANKS, "tasks in one Slurm step")
        before, given = len(self.containers), entry.variables
        for rank in range(tasks):
            ranks = dict.fromkeys(("SLURM_PROCID", "SLURM_NODEID"), str(rank))
            entry.variables = given | provided(JOB | ranks)
            if entry.image or entry.name:
                self.enter(shell, entry)
            else:
                cwd = absolute(entry.workdir or ".", shell.state.cwd)
                started(shell, entry.command or [":"], fresh_state(shell, entry.variables, cwd))
            if len(self.containers) == before:
                break
