"""Golden curves: the acceptance length that a model is held to at each draft length."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.location import Location
from reviewbot.policy.golden import GoldenPolicy
from reviewbot.text import listed
from reviewbot.yamlfile import YamlMap

_ABOUT_THE_CURVE = ("source_run", "collection")


@dataclass(frozen=True)
class Drafting:
    """What a curve is selected by. None is unset, and matches no selector."""

    model_prefix: str
    method: str
    length: int | None
    thinking_mode: str
    draft: str | None = None
    sampler: str | None = None
    verifier: str | None = None
    kv_dtype: str | None = None


@dataclass(frozen=True)
class Golden:
    """A value and its line in a curve, or else the reason why there is none."""

    value: float | None = None
    where: Location | None = None
    reason: str = ""
    # A curve was selected, whether or not it has the value.
    curve: str | None = None
    # The selectors that told this model's curves apart, such as `draft_family`.
    decided_by: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    # What `collection` records of how the curve was measured, without what it leaves open.
    conditions: Mapping[str, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class _Identity:
    stem: str
    selectors: Mapping[str, object]


@lru_cache(maxsize=1024)
def golden_of(project: Project, drafting: Drafting) -> Golden:
    """Look the value up as the launcher does. Raises `BrokenFile` for a malformed curve."""
    policy, candidates = project.policy.golden, project.policy.layout.golden_curves
    folder = project.find(candidates) or project.path(next(iter(candidates), ""))
    index = f"{folder}/{policy.identities}"
    indexed = project.tree.is_file(index)
    identities = _indexed(project, index, drafting) if indexed else _named(policy, drafting)
    paths = {identity.stem: f"{folder}/{identity.stem}.yaml" for identity in identities}
    reads = frozenset({index, *paths.values()})
    if not indexed:
        identities = [one for one in identities if project.tree.is_file(paths[one.stem])]
    decided_by = frozenset(name for identity in identities for name in identity.selectors)
    stem, reason = _choose(identities, drafting, policy)
    if stem is None:
        return Golden(reason=reason, decided_by=decided_by, reads=reads)
    path = paths[stem]
    if not project.tree.is_file(path):
        return Golden(reason=f"`{path}` is selected but missing", reads=reads)
    values = _values(project, path, drafting.thinking_mode)
    conditions = _conditions(_mapping(project, index).get(stem)) if indexed else {}
    length = drafting.length
    if length is None or length not in values:
        lengths = f"lengths {listed(map(str, values), most=16)}" if values else "no lengths"
        wanted = "a launch that states none" if length is None else f"draft length {length}"
        reason = f"`{path}` measures {lengths} for `{drafting.thinking_mode}`, not {wanted}"
        return Golden(None, None, reason, path, decided_by, reads, conditions)
    value = values[length]
    if type(value) not in (int, float) or not 1 <= value <= length + 1:
        raise BrokenFile(f"a golden value must lie from 1 to {length + 1}", values.at(length))
    return Golden(float(value), values.at(length), "", path, decided_by, reads, conditions)


def _conditions(entry: object) -> dict[str, str]:
    """Each is a plain value, or `{value, source}`."""
    collection = entry.get("collection") if isinstance(entry, YamlMap) else None
    pairs = collection.items() if isinstance(collection, YamlMap) else ()
    values = {key: one.get("value") if isinstance(one, YamlMap) else one for key, one in pairs}
    return {key: value for key, value in values.items() if isinstance(value, str)}


def _named(policy: GoldenPolicy, drafting: Drafting) -> list[_Identity]:
    special = [
        _Identity(stem, curve.selectors)
        for stem, curve in policy.named_curves.items()
        if drafting.model_prefix in curve.model_prefixes and drafting.method == curve.method
    ]
    return [*special, _Identity(f"{drafting.model_prefix}_{drafting.method}", {})]


def _indexed(project: Project, index: str, drafting: Drafting) -> list[_Identity]:
    found = []
    entries = _mapping(project, index)
    for stem, entry in entries.items():
        select = dict(entry.get("select", {})) if _has_select(entry) else {}
        prefixes, method = select.pop("model_prefixes", None), select.pop("method", None)
        if not isinstance(prefixes, list) or not method:
            reason = f"`{stem}` needs `select` with `model_prefixes` and `method`"
            raise BrokenFile(reason, entries.at(stem))
        if drafting.model_prefix in map(str, prefixes) and drafting.method == method:
            found.append(_Identity(str(stem), select))
    return found


def _has_select(entry: object) -> bool:
    return isinstance(entry, YamlMap) and isinstance(entry.get("select"), YamlMap)


def _choose(
    identities: list[_Identity], drafting: Drafting, policy: GoldenPolicy
) -> tuple[str | None, str]:
    """The match that declares most selectors, or why there is none."""
    subject = f"`{drafting.model_prefix}` with `{drafting.method}`"
    if not identities:
        return None, f"no curve is committed for {subject}"
    draft, dtype = (drafting.draft or "").lower(), drafting.kv_dtype or ""
    traits = {
        "draft_family": next((word for word in policy.draft_families if word in draft), "default"),
        "draft_sample": drafting.sampler,
        "verify": drafting.verifier,
        "draft_kv_cache_dtype": policy.dtypes.get(dtype, dtype) or None,
    }
    matches = [
        identity
        for identity in identities
        if all(traits.get(name) == value for name, value in identity.selectors.items())
    ]
    if not matches:
        asked = sorted({str(name) for identity in identities for name in identity.selectors})
        given = listed(f"`{name}` {traits.get(name) or 'unset'}" for name in asked)
        return None, f"no curve for {subject} is selected by {given}"
    most = max(len(identity.selectors) for identity in matches)
    best = [identity.stem for identity in matches if len(identity.selectors) == most]
    if len(best) > 1:
        return None, f"{listed(f'`{stem}`' for stem in best)} fit {subject} equally well"
    return best[0], ""


def _values(project: Project, path: str, mode: str) -> YamlMap:
    curve = _mapping(project, path)
    models = [value for key, value in curve.items() if key not in _ABOUT_THE_CURVE]
    if len(models) != 1 or not isinstance(models[0], YamlMap):
        raise BrokenFile("a golden curve must hold exactly one model", curve.where)
    values = models[0].get(mode)
    return values if isinstance(values, YamlMap) else YamlMap(models[0].where)


def _mapping(project: Project, path: str) -> YamlMap:
    document = project.tree.yaml(path)
    if document is None or not isinstance(document.data, YamlMap):
        raise BrokenFile("must be a mapping", Location(path))
    return document.data
