"""What the points of a pull request use that is not known, and whether the base used it too."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from reviewbot.benchmarks.clusters import is_unknown_runner
from reviewbot.benchmarks.expand import points_of
from reviewbot.benchmarks.point import SCENARIOS, Point
from reviewbot.facts.core import Facts, change_fact
from reviewbot.facts.scope import affected
from reviewbot.launch.model import Resolution, Unlisted
from reviewbot.launch.recipes.reference import find_reference
from reviewbot.launch.snapshot import Snapshot
from reviewbot.launch.unlisted import unlisted_in, unlisted_key, unlisted_keys, unlisted_values
from reviewbot.policy.coverage import Place
from reviewbot.watched import Key, Watched, unasked
from reviewbot.yamlfile import YamlMap


@dataclass(frozen=True)
class Use:
    unlisted: Unlisted
    points: tuple[Point, ...]
    is_new: bool


@change_fact
def unlisted_uses(facts: Facts) -> tuple[Use, ...]:
    head, base = _Survey(facts.head), _Survey(facts.base)
    users: dict[tuple[Unlisted, bool], list[Point]] = {}
    for item in affected(facts):
        for one in head.of_point(item.point):
            is_new = not facts.audit and not base.has(one, item.point)
            users.setdefault((one, is_new), []).append(item.point)
    if facts.audit or facts.head.project.runners_path in facts.changed:
        earlier = set(map(_identity, _in_runners(facts.base)))
        users |= {(one, _identity(one) not in earlier): [] for one in _in_runners(facts.head)}
    return tuple(Use(one, tuple(points), is_new) for (one, is_new), points in users.items())


@dataclass(frozen=True)
class _Survey:
    snapshot: Snapshot
    _entries: dict[str, dict[Point, list[Unlisted]]] = field(default_factory=dict)
    _answers: dict[tuple[Unlisted, str], bool] = field(default_factory=dict)

    def of_point(self, point: Point) -> list[Unlisted]:
        snapshot, resolution = self.snapshot, self.snapshot.resolve(point)
        # A point of an unknown kind is one hold, whatever keys it has.
        if any(gap.unlisted is not None and gap.aspect == "server" for gap in resolution.gaps):
            return []
        if point.config not in self._entries:
            self._entries[point.config] = _in_entry(snapshot, point.config)
        found = [*self._entries[point.config][point], *resolution.unlisted]
        found += _untraced_reads(snapshot, resolution)
        if find_reference(snapshot.project, point, True) != find_reference(snapshot.project, point):
            found += snapshot.resolve(point, eval_only=True).unlisted
        return list(dict.fromkeys(found))

    def has(self, wanted: Unlisted, user: Point) -> bool:
        """In the same config, or with the same scope in one of the same model or runner."""
        if (wanted, user.config) not in self._answers:
            own = self.snapshot.points_of(user.config)
            # All entries share their file, which therefore says nothing.
            is_shared = wanted.scope or wanted.where.path != user.where.path
            kin = (
                point
                for point in (self.snapshot.points if is_shared else ())
                if point.model_prefix == user.model_prefix or point.runner == user.runner
            )
            self._answers[wanted, user.config] = any(
                _identity(one) == _identity(wanted)
                and (point.config == user.config or _scope(one) == _scope(wanted))
                for point in chain(own, kin)
                for one in self.of_point(point)
            )
        return self._answers[wanted, user.config]


def _identity(one: Unlisted) -> tuple[str, str]:
    return one.reason, one.value


def _scope(one: Unlisted) -> str:
    return one.scope or one.where.path


def _in_entry(snapshot: Snapshot, config: str) -> dict[Point, list[Unlisted]]:
    """The entry is expanded once more, this time watching what is read of it."""
    project, policy = snapshot.project, snapshot.project.policy
    entry = Watched(snapshot.configs[config])
    twins = points_of(project, config, entry)
    for twin in twins:
        find_reference(project, twin, eval_only=True)
        find_reference(project, twin)
    keys = list(unasked(entry))
    found = {}
    for point, twin in zip(snapshot.points_of(config), twins, strict=True):
        found[point] = [
            *_keys_of(twin, keys, snapshot),
            *unlisted_values(point.entry, "entry", policy.coverage),
            *unlisted_values(point.row, "row", policy.coverage),
            *_kinds(point, snapshot),
        ]
    return found


def _keys_of(point: Point, keys: list[Key], snapshot: Snapshot) -> Iterator[Unlisted]:
    """Those of the point's entry, scenario item and row, and not of its neighbours'."""
    assert isinstance(point.row, Watched)
    row = point.row.path
    # Before there were scenarios, a row lay one key higher.
    depths: tuple[tuple[Place, int], ...] = (
        ("row", len(row)),
        ("scenario", len(row) - 2),
        ("entry", 0),
    )
    for key in keys:
        is_inside = key.path[0] == row[0] and len(key.path) > len(row) - 2
        place, depth = next(one for one in depths if key.path[: one[1]] == row[: one[1]])
        is_neighbours = is_inside and (place == "entry" or key.path[depth] == "search-space")
        if not is_neighbours:
            own = key._replace(path=key.path[depth:])
            unknown = unlisted_keys([own], place, snapshot.project.policy.coverage)
            yield from (unlisted_key(one, place) for one in unknown)


def _kinds(point: Point, snapshot: Snapshot) -> Iterator[Unlisted]:
    """A script is read whatever its entry calls it, but no rule knows such a point."""
    if is_unknown_runner(snapshot.project, point.runner):
        reason = f"The runner label `{point.runner}` leads to no cluster of the runners file"
        yield Unlisted(reason, "", point.entry.at("runner"))
    if point.framework not in snapshot.project.policy.layout.engines:
        reason = f"`{point.framework}` is not a known framework"
        yield Unlisted(reason, "its engine under `layout.engines`", point.entry.at("framework"))
    if point.scenario not in SCENARIOS:
        yield Unlisted(f"`{point.scenario}` is not a known scenario", "", point.where)


def _untraced_reads(snapshot: Snapshot, resolution: Resolution) -> Iterator[Unlisted]:
    project, point = snapshot.project, resolution.point
    # A point that cannot launch counts the file of its fault among its reads.
    if "srt-recipe" in point.fields and resolution.launches:
        own = (resolution.source, project.tree.real_path(resolution.source))
        for path in sorted(resolution.reads.difference(own)):
            if project.is_traced(path) and project.tree.is_file(path):
                reason = f"The launch reads `{path}`, to which later changes are not traced"
                yield Unlisted(reason, "", point.where)


def _in_runners(snapshot: Snapshot) -> Iterator[Unlisted]:
    project = snapshot.project
    document = project.tree.yaml(project.runners_path)
    # An earlier form of the file has nothing but labels, at its top.
    if document and isinstance(document.data, YamlMap) and "clusters" in document.data:
        yield from unlisted_in(Watched(document.data), "runners", project.policy.coverage)
