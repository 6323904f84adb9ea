"""A launch as a cookbook would give it: without what serves only the benchmark."""

import json
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reviewbot.cookbook.closest import Candidate
from reviewbot.cookbook.profile import ROLE, Subject
from reviewbot.cookbook.wording import put
from reviewbot.errors import InputError
from reviewbot.escape import without_commands
from reviewbot.launch.flags.effective import Server
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.flags.values import items_of
from reviewbot.patterns import fits

Flag = tuple[str, ...]


@dataclass(frozen=True)
class Process:
    arm: Candidate
    # Each with its values. The checkpoint is not among them.
    flags: tuple[Flag, ...]
    env: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Deployment:
    """The servers and the router of one point."""

    concurrencies: tuple[int, ...]
    processes: tuple[Process, ...]

    @property
    def subject(self) -> Subject:
        return self.processes[0].arm.subject


def published(server: Server, arm: Candidate) -> Process:
    subject = arm.subject
    cookbook = subject.policy.cookbook
    flags: dict[str, list[str] | dict[str, object]] = {}
    env = {}
    for name, setting in server.settings.items():
        if name == "model" or not setting.known or fits(name, cookbook.unpublished):
            continue
        text = _text(setting, arm)
        flag, _, key = setting.spelling.partition(" ")
        flag = flag if flag.startswith("-") else f"--{flag}"
        if setting.kind == "variable" and subject.class_of(cookbook.flag_variables.get(name, name)):
            env[setting.spelling] = text
        elif setting.kind != "flag":
            continue
        elif not key:
            flags[flag] = items_of(text) if text else []
        elif isinstance(nested := flags.setdefault(flag, {}), dict):
            put(nested, key, text)
    process = Process(arm, tuple(map(_words, flags.items())), tuple(sorted(env.items())))
    for words in (*process.flags, *process.env):
        # The diff is printed as it is, and a line break could end a fence.
        if not (line := shlex.join(words)).isprintable() or without_commands(line) != line:
            reason = f"`{words[0]}` has characters that do not belong in a page"
            raise InputError(reason, server.launch.where)
    return process


def fences(processes: Iterable[Process]) -> str:
    commands = dict.fromkeys(" \\\n".join(_lines(process)) for process in processes)
    return "".join(f"\n```bash\n{command}\n```\n" for command in commands)


def _words(flag: tuple[str, list[str] | dict[str, object]]) -> Flag:
    name, value = flag
    return name, *(value if isinstance(value, list) else [json.dumps(value, separators=(",", ":"))])


def _text(setting: Setting, arm: Candidate) -> str:
    """As written, but a draft by its hub id."""
    is_checkpoint = setting.name in arm.subject.policy.flags.checkpoints
    return arm.profile.given.get(setting.name, setting).value if is_checkpoint else setting.written


def _lines(process: Process) -> Iterator[str]:
    subject, role, flags = process.arm.subject, process.arm.role, list(process.flags)
    yield from (f"{shlex.quote(name)}={shlex.quote(value)}" for name, value in process.env)
    if subject.router:
        yield f"python3 -m {subject.router}" if "." in subject.router else subject.router
    else:
        yield f"{subject.engine} serve"
        flags.insert(0, ("--model-path", subject.checkpoint))
    if role != "agg" and all(flag[0] != f"--{ROLE}" for flag in flags):
        flags.append((f"--{ROLE}", role))
    yield from (f"  {shlex.join(flag)}" for flag in flags)
