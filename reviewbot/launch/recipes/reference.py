"""How a row of a master config names its recipe."""

import posixpath
from dataclasses import dataclass
from typing import NamedTuple

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.location import Location
from reviewbot.yamlfile import YamlList, YamlMap


class Assignment(NamedTuple):
    value: str
    where: Location


@dataclass(frozen=True)
class Reference:
    """A recipe's name with its selector, and the file that it normally stands for."""

    written: str
    where: Location
    path: str
    # Given as `CONFIG_FILE=`, which a launcher script may send somewhere other than `path`.
    is_setting: bool = False
    is_fragment: bool = False

    @property
    def selector(self) -> str | None:
        return self.written.partition(":")[2] or None


def additional_settings(point: Point) -> dict[str, Assignment]:
    """The variables that a multi-node row exports. The last assignment of a name wins."""
    found = {}
    for role in ("worker", "prefill", "decode"):
        block = point.row.get(role)
        lines = block.get("additional-settings") if isinstance(block, YamlMap) else None
        if isinstance(lines, YamlList):
            for line, where in zip(lines, lines.places, strict=True):
                for word in str(line).split():
                    name, _, value = word.partition("=")
                    found[name] = Assignment(value.strip("'\""), where)
    return found


def find_reference(project: Project, point: Point, eval_only: bool = False) -> Reference | None:
    """The recipe that the point names, without reading any file."""
    policy = project.policy.recipes
    key = "eval-srt-recipe" if eval_only and point.row.get("eval-srt-recipe") else "srt-recipe"
    if name := point.row.get(key):
        folder = point.entry.get("srt-recipe-dir")
        if not folder:
            return Reference(str(name), point.row.at(key), _file(project, "", str(name)))
        written = f"{str(folder).rstrip('/')}/{name}"
        recipes = policy.multi_node_folder if point.multinode else policy.single_node_folder
        path = _file(project, recipes, written)
        return Reference(written, point.row.at(key), path, is_fragment=True)
    if not point.multinode or point.framework in policy.other_launchers:
        return None
    settings = additional_settings(point)
    setting = (eval_only and settings.get("EVAL_CONFIG_FILE")) or settings.get("CONFIG_FILE")
    if not setting or not setting.value:
        return None
    inside = setting.value.removeprefix("recipes/")
    path = _file(project, "" if inside == setting.value else policy.multi_node_folder, inside)
    return Reference(setting.value, setting.where, path, is_setting=True)


def _file(project: Project, folder: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(project.root, folder, written.partition(":")[0]))
