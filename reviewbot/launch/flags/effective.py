"""Everything that a point's servers may run with, the images' own variables included."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reviewbot.benchmarks.point import Point
from reviewbot.identity import Identity
from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Launch, Resolution, per_launch
from reviewbot.patterns import fits
from reviewbot.policy.flags import FlagsPolicy
from reviewbot.unknown import OPEN, choices, is_known

_BEFORE_FLAG = re.compile(r" (?=--?[A-Za-z])")


@dataclass(frozen=True)
class Server:
    """One way in which a launch may turn out."""

    launch: Launch
    settings: Settings


def servers_of(resolution: Resolution, policy: FlagsPolicy) -> list[Server]:
    """Every launch, once for each value that a branch on a host fact may leave in it."""
    point, flags = resolution.point, Identity(policy)
    return [server for launch in resolution.launches for server in _servers(launch, point, flags)]


@per_launch
def _servers(written: Launch, point: Point, flags: Identity[FlagsPolicy]) -> Sequence[Server]:
    policy = flags.of
    return [
        Server(launch, _with_image(settings_of(launch, policy, point.model), launch, point, policy))
        for launch in possible_launches(written)
    ]


def possible_launches(launch: Launch) -> Sequence[Launch]:
    """Launches that between them take every value of every choice, though not every mixture."""
    texts = [*launch.argv, *launch.env.values(), *launch.files.values()]
    if is_known("".join(texts)):
        return [launch]
    count = max(len(choices(text)) for text in texts if OPEN in text)
    return [launch] if count == 1 else [_chosen(launch, turn) for turn in range(count)]


def _chosen(launch: Launch, turn: int) -> Launch:
    def choose(text: str) -> str:
        if OPEN not in text:
            return text
        options = choices(text)
        return options[min(turn, len(options) - 1)]

    words = [
        (word, launch.word_at(index))
        for index, text in enumerate(launch.argv)
        for word in (
            [text] if OPEN not in text or len(choices(text)) == 1 else _words(choose(text))
        )
    ]
    env = {name: choose(text) for name, text in launch.env.items()}
    return replace(
        launch,
        argv=tuple(word for word, _ in words),
        argv_at=tuple(where for _, where in words),
        env={name: text for name, text in env.items() if text or not launch.env[name]},
        files={name: choose(text) for name, text in launch.files.items()},
    )


def _words(choice: str) -> list[str]:
    """A choice may stand for no word, or for several flags with their values, unquoted."""
    if not choice.lstrip().startswith("-"):
        return [choice] if choice else []
    words = []
    for group in _BEFORE_FLAG.split(choice.strip()):
        flag, _, value = group.partition(" ")
        if "=" in flag:
            words.append(group)
        elif value.startswith(("{", "[")) or not is_known(value):
            words += [flag, value]
        else:
            words += group.split()
    return words


def _with_image(settings: Settings, launch: Launch, point: Point, policy: FlagsPolicy) -> Settings:
    defaults = list(_image_defaults(settings, launch, point, policy))
    return settings.overlaid(defaults) if defaults else settings


def _image_defaults(
    settings: Settings, launch: Launch, point: Point, policy: FlagsPolicy
) -> Iterator[Setting]:
    for default in policy.image_defaults.values():
        if (
            fits(launch.engine, default.engines)
            and fits(point.sku, default.skus)
            and fits(launch.image, default.images)
        ):
            for name, value in default.variables.items():
                if name not in settings or settings[name].value in default.ineffective:
                    yield Setting(name, value, name, value, launch.variable_at(name), "image")
