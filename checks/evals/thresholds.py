"""The least eval score that the repository accepts for a model and task."""

from dataclasses import dataclass
from typing import NamedTuple

from reviewbot.benchmarks.project import Project
from reviewbot.benchmarks.results import finite
from reviewbot.errors import BrokenFile, Unreadable
from reviewbot.facts.core import Facts, change_fact
from reviewbot.location import Location
from reviewbot.text import listed
from reviewbot.yamlfile import YamlMap

from .settings import EvalRules


class Bar(NamedTuple):
    value: float
    # None for the policy's fallback.
    where: Location | None = None


@dataclass(frozen=True)
class Thresholds:
    default: dict[str, Bar]
    models: dict[str, dict[str, Bar]]
    fallback: Bar

    def bar(self, model: str, task: str) -> Bar:
        return self.models.get(model, {}).get(task) or self.default.get(task) or self.fallback


def read_thresholds(project: Project) -> Thresholds:
    candidates = project.policy.layout.thresholds
    path = project.find(candidates)
    document = project.tree.yaml(path) if path else None
    if path is None or document is None:
        tried = listed(f"`{project.path(candidate)}`" for candidate in candidates)
        raise Unreadable(f"the target branch has no eval thresholds: looked for {tried}")
    top = _mapping(document.data, Location(path))
    fallback = Bar(project.policy.of(EvalRules).fallback_threshold)
    if "default" not in top and "models" not in top:
        return Thresholds(_bars(top), {}, fallback)
    models = _section(top, "models")
    by_model = {str(model).lower(): _bars(_section(models, model)) for model in models}
    return Thresholds(_bars(_section(top, "default")), by_model, fallback)


def _section(parent: YamlMap, key: object) -> YamlMap:
    where = parent.at(key)
    return YamlMap(where) if parent.get(key) is None else _mapping(parent[key], where)


def _mapping(data: object, where: Location) -> YamlMap:
    if not isinstance(data, YamlMap):
        raise BrokenFile("eval thresholds must be a mapping", where)
    return data


def _bars(tasks: YamlMap) -> dict[str, Bar]:
    bars = {}
    for task, written in tasks.items():
        value = finite(written)
        if value is None or not 0 <= value <= 1:
            raise BrokenFile(f"the threshold of `{task}` must be from 0 to 1", tasks.at(task))
        bars[str(task)] = Bar(value, tasks.at(task))
    return bars


@change_fact
def thresholds(facts: Facts) -> Thresholds:
    return read_thresholds(facts.target)
