"""The machines behind a runner label, as `runners.yaml` describes them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from reviewbot.benchmarks.project import Project
from reviewbot.errors import Skipped
from reviewbot.yamlfile import YamlMap

_CLUSTER = "cluster:"


@lru_cache(maxsize=256)
def clusters_of(project: Project, runner: str) -> Mapping[str, YamlMap]:
    """By id. A label such as `b200` may have runners in several."""
    records, labels = _section(project, "clusters"), _section(project, "labels")

    def runners(label: str) -> set[str]:
        names = labels.get(label)
        return set(map(str, names)) if isinstance(names, list) else {label}

    own = runner.removeprefix(_CLUSTER)
    ids = [own] if own in records else []
    ids += (name for name in records if runners(f"{_CLUSTER}{name}") & runners(runner))
    return {str(name): records[name] for name in ids if isinstance(records[name], YamlMap)}


def is_unknown_runner(project: Project, runner: str) -> bool:
    """Never in an earlier form of the file, which describes no clusters."""
    return bool(_section(project, "clusters")) and not clusters_of(project, runner)


def node_of(project: Project, runner: str) -> YamlMap | None:
    """What is known of one node's GPUs and memory."""
    node = _section(project, "hardware").get(runner)
    if isinstance(node, YamlMap):
        return node
    return clusters_of(project, runner).get(runner.removeprefix(_CLUSTER))


def _section(project: Project, name: str) -> Mapping[Any, Any]:
    try:
        document = project.tree.yaml(project.runners_path)
    except Skipped:
        # The replay says that it skipped a part. The rest of each launch can still be judged.
        return {}
    found = document.data.get(name) if document and isinstance(document.data, YamlMap) else None
    return found if isinstance(found, YamlMap) else {}
