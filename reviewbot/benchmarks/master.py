"""The entries of the master config files."""

from collections.abc import Mapping
from dataclasses import dataclass

from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.location import Location
from reviewbot.yamlfile import YamlMap


class BrokenConfig(BrokenFile):
    """One entry is at fault; the rest of its file can be read."""

    def __init__(self, config: str, fault: str, where: Location | None) -> None:
        super().__init__(f"config `{config}`: {fault}", where)
        self.config = config


@dataclass(frozen=True)
class Masters:
    configs: Mapping[str, YamlMap]
    # Where each key is written.
    places: Mapping[str, Location]
    problems: tuple[BrokenFile, ...]


def read_masters(project: Project) -> Masters:
    """Every entry that can be read, and what is wrong with the rest."""
    configs: dict[str, YamlMap] = {}
    places: dict[str, Location] = {}
    problems: list[BrokenFile] = []
    project.tree.prefetch([*project.masters, project.runners_path])
    for path in project.masters:
        try:
            document = project.tree.yaml(path)
        except BrokenFile as error:
            problems.append(error)
            continue
        if document is None or document.data is None:
            continue
        if not isinstance(document.data, YamlMap):
            problems.append(BrokenFile("must map config keys to configs", Location(path, 1)))
            continue
        problems += [_repeated(key.key, key.where) for key in document.repeated if key.depth == 1]
        for key, entry in document.data.items():
            where = document.data.at(key)
            if str(key) in configs:
                problems.append(_repeated(key, where))
            if isinstance(entry, YamlMap):
                configs[str(key)], places[str(key)] = entry, where
            else:
                problems.append(BrokenConfig(str(key), "it must be a mapping", where))
    return Masters(configs, places, tuple(problems))


def _repeated(key: str, where: Location) -> BrokenFile:
    return BrokenConfig(str(key), "its key is defined twice, so one of the two is lost", where)
