"""Slurm's options, which reach srun unfiltered: they can swap the image, mount and export."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from reviewbot.effect import Effect
from reviewbot.errors import BrokenFile
from reviewbot.launch.model import Unlisted
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.launch.recipes.schema import items, text_of
from reviewbot.launch.unlisted import unlisted_in
from reviewbot.location import Location
from reviewbot.policy.coverage import CoveragePolicy
from reviewbot.watched import Watched, whole
from reviewbot.yamlfile import YamlMap


@dataclass(frozen=True)
class Srun:
    image: Assignment | None
    exported: dict[str, Assignment]
    effects: tuple[Effect, ...]
    unlisted: tuple[Unlisted, ...]


def srun_of(layers: Iterable[YamlMap], policy: CoveragePolicy) -> Srun:
    """Later layers win. The mounts of all count, since srt-slurm may add one list to another."""
    image, exported, effects, unlisted = None, {}, list[Effect](), list[Unlisted]()
    for options in (Watched(whole(layer)) for layer in layers if layer):
        if name := options.get("container-image"):
            image = Assignment(text_of(name), options.at("container-image"))
        for assignment in _listed(options, "export"):
            name, equals, value = assignment.partition("=")
            if equals:
                exported[name] = Assignment(value, options.at("export"))
        mounts = _listed(options, "container-mounts")
        effects += (mount(each, options.at("container-mounts")) for each in mounts)
        if prolog := options.get("task-prolog"):
            what = f"srun --task-prolog {prolog}"
            effects.append(Effect("opaque", "server", what, "", options.at("task-prolog")))
        unlisted += unlisted_in(options, "srun", policy)
    return Srun(image, exported, tuple(effects), tuple(unlisted))


def options_in(block: YamlMap, key: str) -> Iterator[YamlMap]:
    """A list of command-line words, as a layer for each option."""
    words = []
    for item, where in items(block, key):
        try:
            words += [(word, where) for word in shlex.split(text_of(item))]
        except ValueError:
            raise BrokenFile(f"an item of `{key}` has an open quote", where) from None
    while words:
        word, where = words.pop(0)
        name, equals, value = word.lstrip("-").partition("=")
        if not equals and words and not words[0][0].startswith("-"):
            value = words.pop(0)[0]
        options = YamlMap(where)
        options.put(name, value, where)
        yield options


def mount(written: str, where: Location) -> Effect:
    """From `host[:container[:flags]]`."""
    host, _, rest = written.partition(":")
    return Effect("mount", "server", rest.partition(":")[0] or host, host, where, source=host)


def _listed(options: YamlMap, key: str) -> list[str]:
    value = options.get(key) or []
    texts = map(text_of, value if isinstance(value, list) else [value])
    return [part for text in texts for part in text.split(",") if part]
