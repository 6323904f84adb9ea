"""What a cluster's record in `runners.yaml` gives a point's job."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from reviewbot.benchmarks.point import Point
from reviewbot.benchmarks.project import Project
from reviewbot.effect import Effect
from reviewbot.identity import Identity
from reviewbot.launch.model import Unlisted
from reviewbot.launch.recipes.reference import Assignment
from reviewbot.launch.recipes.schema import assignments, code_at, section, text_of
from reviewbot.launch.recipes.srun import mount, options_in
from reviewbot.launch.unlisted import unlisted_in
from reviewbot.paths import WORKSPACE, last_part
from reviewbot.patterns import fits
from reviewbot.unknown import is_known, unknown
from reviewbot.watched import Watched, whole
from reviewbot.yamlfile import YamlMap


@dataclass(frozen=True)
class Cluster:
    variables: dict[str, Assignment]
    # Shell that every container runs first.
    preamble: Assignment | None
    srun: tuple[YamlMap, ...]
    mounts: tuple[Effect, ...]
    # The repository's files that it mounts.
    files: frozenset[str]
    # The host's folders that it keeps the hub's cache in, or shows under their own names.
    caches: frozenset[str]
    fabric: YamlMap
    # The record without what this point leaves unused.
    used: YamlMap
    unlisted: tuple[Unlisted, ...]

    def filled(self, text: str) -> str:
        """`text` with the value of each `@fabric.<name>` that this cluster has."""
        for name, value in () if is_known(text) else self.fabric.items():
            words = map(text_of, value if isinstance(value, list) else [value])
            text = text.replace(unknown(f"@fabric.{name}"), ",".join(words))
        return text


class _Use(NamedTuple):
    """All of a point that decides what a cluster gives it."""

    model: str
    multinode: bool
    agentic: bool


def read_cluster(record: YamlMap, project: Project, point: Point) -> Cluster:
    return _read(Identity(record), project, _Use(point.model, point.multinode, point.agentic))


@lru_cache(maxsize=256)
def _read(written: Identity[YamlMap], project: Project, point: _Use) -> Cluster:
    record, cluster = written.of, Watched(written.of)
    slurm = section(cluster, "slurm")
    srt = section(slurm, "srt-slurm")
    steps = [*options_in(slurm, "salloc-args"), *options_in(slurm, "srun-args")]
    models = model_entries(cluster, point)
    volumes = _mounted_volumes(srt, point)
    files = whole(section(srt, "workspace-mounts"))
    mounts = [
        *_mounts(whole(section(srt, "mounts")), ""),
        *_mounts(files, f"{WORKSPACE}/"),
        *(
            mount(f"{section(slurm, 'volumes', name).get('path', name)}:{inside}", where)
            for name, (inside, where) in volumes.items()
        ),
    ]
    roots = [section(models, key).get("root") for key in models]
    return Cluster(
        variables=assignments(section(cluster, "env")) | assignments(section(srt, "env")),
        preamble=code_at(section(srt, "extra"), "default_bash_preamble"),
        srun=() if point.multinode else tuple(steps),
        mounts=tuple(mounts),
        files=frozenset(project.path(str(name)) for name in files),
        caches=frozenset(_caches(record, mounts, project)),
        fabric=whole(section(srt, "fabric")),
        used=_used(record, list(models), [*volumes, *roots, *hub_volumes(record, project)], point),
        unlisted=(
            *_other_folders(models, point),
            *_host_script(section(srt, "host-setup"), project),
            *unlisted_in(cluster, "cluster", project.policy.coverage),
        ),
    )


def _mounts(block: YamlMap, folder: str) -> Iterator[Effect]:
    return (mount(f"{folder}{host}:{inside}", block.at(host)) for host, inside in block.items())


def _caches(record: YamlMap, mounts: Iterable[Effect], project: Project) -> Iterator[str]:
    yield from (one.source for one in mounts if one.source == one.target)
    yield from (volume_of(record, name).value for name in hub_volumes(record, project))


def hub_volumes(record: YamlMap, project: Project) -> list[object]:
    """The launcher mounts one of them even where the record does not."""
    patterns = project.policy.recipes.weights.hub_volumes
    return [name for name in section(record, "slurm", "volumes") if fits(str(name), patterns)]


def volume_of(record: YamlMap, name: object) -> Assignment:
    """Its folder on the host."""
    volume = section(record, "slurm", "volumes", str(name))
    return Assignment(str(volume.get("path", name)).rstrip("/"), volume.at("path"))


def _mounted_volumes(srt: YamlMap, point: _Use) -> dict[str, Assignment]:
    everywhere, agentic = (
        assignments(section(srt, key)) for key in ("volume-mounts", "agentic-volume-mounts")
    )
    return everywhere | agentic if point.agentic else everywhere


def model_entries(cluster: YamlMap, point: Point | _Use) -> YamlMap:
    """The entries under which the point's model may be served."""
    entries, found = section(cluster, "models", "entries"), YamlMap(cluster.where)
    is_staged = section(cluster, "slurm", "srt-slurm").get("single-node-models") == "staged"
    for key, entry in entries.items() if point.multinode or is_staged else ():
        if str(key).partition("@")[0] == last_part(point.model):
            found.put(key, entry, entries.at(key))
    return found


def _other_folders(models: YamlMap, point: _Use) -> Iterator[Unlisted]:
    for key in models:
        folder = text_of(section(models, key).get("dir"))
        # The hub's cache names a folder `models--owner--name`.
        names = (last_part(point.model), f"models--{point.model.replace('/', '--')}")
        if last_part(folder).lower() not in map(str.lower, names):
            reason = f"`{point.model}` is served from `{folder}`, which may hold other weights"
            yield Unlisted(reason, "", models.at(key))


def _host_script(setup: YamlMap, project: Project) -> Iterator[Unlisted]:
    script, layout = setup.get("script"), project.policy.layout
    path = project.tree.real_path(project.path(str(script))) or ""
    if script and not project.matches(path, layout.harness):
        reason = f"`{script}` runs on each bare host, and is not read"
        value = project.tree.blob_id(path) or ""
        yield Unlisted(reason, "it under `layout.harness`", setup.at("script"), value)


def _used(record: YamlMap, models: list[str], volumes: list[object], point: _Use) -> YamlMap:
    """Variables and mounts go too, since they are compared as parts of the launch."""
    unused: list[tuple[object, ...]] = [("env",)]
    shown = ("env", "mounts", "workspace-mounts", "volume-mounts", "agentic-volume-mounts")
    unused += [("slurm", "srt-slurm", key) for key in (*shown, "fabric")]
    unused += [("slurm", key) for key in ("srun-args", "salloc-args") if point.multinode]
    for keys, kept in ((("models", "entries"), models), (("slurm", "volumes"), volumes)):
        unused += [(*keys, key) for key in section(record, *keys) if key not in kept]
    return _without(record, unused)


def _without(block: YamlMap, paths: list[tuple[object, ...]]) -> YamlMap:
    kept = YamlMap(block.where)
    for key, value in block.items():
        below = [path[1:] for path in paths if path[0] == key]
        if all(below):
            is_cut = below and isinstance(value, YamlMap)
            kept.put(key, _without(value, below) if is_cut else value, block.at(key))
    return kept
