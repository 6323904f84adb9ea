"""What `docker run`, `docker exec` and `srun` ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from reviewbot.interpreter import (
    EXPORTED,
    WORD_BREAK,
    Shell,
    Spread,
    Variable,
    Variables,
    exported,
    leading_options,
    place_of,
    split_fields,
)
from reviewbot.unknown import OPEN, choices, is_known

_DOCKER_VALUED = """
    -a -c -e -h -l -m -p -u -v -w --add-host --cap-add --cap-drop --cgroup-parent --cidfile --cpus
    --cpuset-cpus --cpuset-mems --device --dns --entrypoint --env --env-file --gpus --group-add
    --hostname --ipc --label --log-driver --log-opt --memory --memory-swap --mount --name --net
    --network --pid --pids-limit --platform --publish --pull --restart --runtime --security-opt
    --shm-size --stop-signal --stop-timeout --sysctl --tmpfs --ulimit --user --userns --uts --volume
    --workdir
"""
_SLURM_VALUED = """
    -A -C -D -G -J -N -c -e -n -o -p -q -t -w -x --account --chdir --constraint --container-env
    --container-image --container-mounts --container-name --container-workdir --cpus-per-task
    --error --exclude --export --gpus --gpus-per-node --gres --job-name --jobid --mem --mpi
    --nodelist --nodes --ntasks --ntasks-per-node --output --partition --qos --reservation --signal
    --task-prolog --time --wrap
"""


@dataclass
class LauncherEntry:
    """A command, and the container to run it in if `image` or `name` says so."""

    command: list[str]
    variables: Variables
    options: list[tuple[str, str]]
    image: str = ""
    name: str = ""
    workdir: str = ""
    # Pairs of a path on the host and one in the container.
    mounts: list[tuple[str, str]] = field(default_factory=list)
    # Words among the options that could be any option.
    unread: list[str] = field(default_factory=list)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names]

    def value(self, *names: str) -> str:
        return ["", *self.values(*names)][-1]


def docker_entry(shell: Shell, words: Sequence[str], exists: bool) -> LauncherEntry:
    """`words` follow `run`, or `exec` if the container `exists`."""
    entry = _entry(words, _DOCKER_VALUED)
    subject = entry.command.pop(0) if entry.command else ""
    entry.image, entry.name = ("", subject) if exists else (subject, entry.value("--name"))
    entry.workdir = entry.value("-w", "--workdir")
    if entrypoint := entry.value("--entrypoint"):
        entry.command.insert(0, entrypoint)
    elif entry.command[:1] and entry.command[0].startswith("-"):
        # An image whose own entry point takes `-c` starts a shell.
        entry.command.insert(0, "bash")
    lines = (shell.content(path).text for path in entry.values("--env-file"))
    listed = [line for text in lines for line in split_fields(text, "\n") if line[:1] not in "#"]
    _forward(shell, entry, [*listed, *entry.values("-e", "--env")])
    entry.mounts = [_mount(each) for each in entry.values("-v", "--volume")]
    for written in entry.values("--mount"):
        parts = dict(part.partition("=")[::2] for part in split_fields(written, ","))
        inside = parts.get("target") or parts.get("dst") or parts.get("destination", "")
        entry.mounts.append((parts.get("source") or parts.get("src", ""), inside))
    return entry


def slurm_entry(shell: Shell, words: Sequence[str]) -> LauncherEntry:
    """`words` follow `srun` or `sbatch`."""
    entry = _entry(words, _SLURM_VALUED)
    entry.image, entry.name = entry.value("--container-image"), entry.value("--container-name")
    entry.workdir = entry.value("--container-workdir" if entry.image or entry.name else "--chdir")
    exports = split_fields(entry.value("--export") or "ALL", ",")
    if "ALL" in exports:
        entry.variables = exported(shell.state.variables)
    _forward(shell, entry, exports)
    lists = (each for value in entry.values("--container-mounts") for each in choices(value))
    mounts = dict.fromkeys(mount for each in lists for mount in split_fields(each, ","))
    entry.mounts = [_mount(mount) for mount in mounts if mount]
    if code := entry.value("--wrap"):
        entry.command = ["bash", "-c", code]
    entry.unread += entry.values("--task-prolog")
    return entry


def _entry(words: Sequence[str], valued: str) -> LauncherEntry:
    """Options that only some branches add are all taken as given."""
    options, rest = leading_options(words, valued)
    unread = []
    while rest and rest[0].startswith(OPEN):
        values = [value for value in choices(rest[0]) if value]
        if isinstance(rest[0], Spread) and all(value[0] in "-" + OPEN for value in values):
            unread += [value for value in values if value[0] == OPEN]
            for value in values:
                options += leading_options(split_fields(value, WORD_BREAK + " "), valued)[0]
        elif len(rest) > 1 and rest[1].startswith("-") and rest[1] not in ("-c", "-lc"):
            unread.append(rest[0])
        else:
            break
        more, rest = leading_options(rest[1:], valued)
        options += more
    return LauncherEntry(rest, {}, options, unread=unread)


def _forward(shell: Shell, entry: LauncherEntry, settings: Sequence[str]) -> None:
    ours = shell.state.variables
    for setting in settings:
        name, equals, value = setting.partition("=")
        known = ours.get(name)
        if not is_known(name):
            entry.unread.append(setting)
        elif known and (known.value == value if equals else EXPORTED in known.flags):
            entry.variables[name] = Variable(known.value, EXPORTED, known.at)
        elif equals:
            entry.variables[name] = Variable(
                value, EXPORTED, place_of(name, setting) or shell.where
            )


def _mount(written: str) -> tuple[str, str]:
    outside, inside, *_ = (*split_fields(written, ":"), "")
    return outside, inside or outside
