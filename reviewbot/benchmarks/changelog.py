"""The entries that a pull request adds to the performance changelog."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase

from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile, InputError
from reviewbot.evidence.tree import strict_text
from reviewbot.location import Location
from reviewbot.yamlfile import YamlList, YamlMap, parse_yaml


@dataclass(frozen=True, eq=False)
class ChangelogEntry:
    # The config keys to sweep, and those that are deleted. `*` is the only wildcard.
    patterns: tuple[str, ...]
    retired: tuple[str, ...]
    # Empty means every scenario.
    scenarios: tuple[str, ...]
    append_only: bool
    where: Location
    written: YamlMap
    # In the layout with one file for each pull request.
    has_own_file: bool

    def retires(self, config: str) -> bool:
        return any(key_matches(pattern, config) for pattern in self.retired)

    def names(self, config: str, scenario: str | None = None) -> bool:
        """Whether the entry has it swept."""
        if scenario and self.scenarios and scenario not in self.scenarios:
            return False
        return any(key_matches(pattern, config) for pattern in self.patterns)


def key_matches(pattern: str, config: str) -> bool:
    if "*" not in pattern:
        return pattern == config
    return fnmatchcase(config, pattern.replace("[", "[[]").replace("?", "[?]"))


def matching(keys: Sequence[str], configs: Collection[str]) -> list[str]:
    """The configs that a user's keys choose. A key that fits none is a mistake."""
    for key in keys:
        if not any(key_matches(key, config) for config in configs):
            near = get_close_matches(key, configs, n=1)
            hint = f" Did you mean `{near[0]}`?" if near else ""
            raise InputError(f"no config `{key}`.{hint}")
    return [config for config in configs if any(key_matches(key, config) for key in keys)]


def is_switched_on(entry: YamlMap, key: str) -> bool:
    """As upstream's validator reads a switch, which may be a quoted word."""
    return str(entry.get(key)).lower() in ("true", "t", "yes", "y", "on", "1")


def is_set(entry: YamlMap, key: str) -> bool:
    """Whether a field has a value, other than a switch that is off."""
    value = entry.get(key)
    return is_switched_on(entry, key) if isinstance(value, str) else bool(value)


def all_entries(project: Project) -> tuple[ChangelogEntry, ...]:
    listed = _listed(project, project.path(project.policy.layout.changelog))
    filed = (entry for path in _entry_files(project) for entry in _filed(project, path))
    return (*map(_entry, listed), *(_entry(each, has_own_file=True) for each in filed))


def added_entries(base: Project, head: Project) -> tuple[ChangelogEntry, ...]:
    """Raises `BrokenFile` when the head's changelog cannot be read."""
    listed, filed = _added_to_list(base, head), _added_files(base, head)
    return (*map(_entry, listed), *(_entry(each, has_own_file=True) for each in filed))


def _added_to_list(base: Project, head: Project) -> list[YamlMap]:
    old_path, path = (project.path(project.policy.layout.changelog) for project in (base, head))
    if base.tree.blob_id(old_path) == head.tree.blob_id(path):
        return []
    old, new = base.tree.read(old_path) or b"", head.tree.read(path) or b""
    if (appended := _appended(old, new, path)) is not None:
        return appended
    try:
        earlier = Counter(map(_identity, _listed(base, old_path)))
    except BrokenFile:
        earlier = Counter()
    added = []
    for entry in _listed(head, path):
        earlier[_identity(entry)] -= 1
        if earlier[_identity(entry)] < 0:
            added.append(entry)
    return added


def _appended(old: bytes, new: bytes, path: str) -> list[YamlMap] | None:
    """Only the tail, in the usual case that whole entries were appended to a long file."""
    tail = new[len(old) :]
    if not (new.startswith(old) and old.endswith(b"\n") and tail.lstrip(b"\n").startswith(b"- ")):
        return None
    try:
        data = parse_yaml(strict_text(tail, path), path, old.count(b"\n") + 1).data
    except BrokenFile:
        # It may use an earlier anchor. If not, reading the whole file reports the same fault.
        return None
    return _entries(data, path)


def _listed(project: Project, path: str) -> list[YamlMap]:
    document = project.tree.yaml(path)
    return _entries(document.data, path) if document and document.data is not None else []


def _entries(data: object, path: str) -> list[YamlMap]:
    if not isinstance(data, YamlList):
        raise BrokenFile("the changelog must be a list of mappings", Location(path, 1))
    for entry, where in zip(data, data.places, strict=True):
        if not isinstance(entry, YamlMap):
            raise BrokenFile("a changelog entry must be a mapping", where)
    return data


def _identity(entry: YamlMap) -> str:
    """Rewording an old entry, or fixing its link, does not submit its configs again."""
    return repr([entry.get(key) for key in ("config-keys", "scenario-type", "append-only")])


def _added_files(base: Project, head: Project) -> Iterator[YamlMap]:
    old_folder, folder = (side.path(side.policy.layout.changelog_folder) for side in (base, head))
    for path in _entry_files(head):
        if base.tree.blob_id(old_folder + path.removeprefix(folder)) != head.tree.blob_id(path):
            yield from _filed(head, path)


def _entry_files(project: Project) -> list[str]:
    """The layout with one file for each pull request."""
    paths = project.tree.under(project.path(project.policy.layout.changelog_folder))
    return [path for path in paths if path.endswith((".yaml", ".yml"))]


def _filed(project: Project, path: str) -> list[YamlMap]:
    document = project.tree.yaml(path)
    data = document.data if document else None
    if not isinstance(data, YamlMap | YamlList) or not data:
        raise BrokenFile("a changelog entry must be a mapping", Location(path, 1))
    return [data] if isinstance(data, YamlMap) else _entries(data, path)


def _entry(written: YamlMap, has_own_file: bool = False) -> ChangelogEntry:
    keys, only_retires = _names(written, "config-keys"), is_switched_on(written, "retired")
    return ChangelogEntry(
        patterns=() if only_retires else keys,
        retired=(keys if only_retires else ()) + _names(written, "retired-keys"),
        scenarios=_names(written, "scenario-type"),
        append_only=is_switched_on(written, "append-only"),
        where=written.where,
        written=written,
        has_own_file=has_own_file,
    )


def _names(entry: YamlMap, key: str) -> tuple[str, ...]:
    names = entry.get(key) or []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise BrokenFile(f"`{key}` must be a list of names", entry.at(key))
    return tuple(names)
