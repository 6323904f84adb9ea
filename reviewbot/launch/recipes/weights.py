"""Ways in which a recipe serves other weights under the name of the entry's model."""

import posixpath
from collections.abc import Iterator, Sequence

from reviewbot.benchmarks.point import Point
from reviewbot.effect import Effect
from reviewbot.launch.flags.checkpoints import hub_id
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Launch, Unlisted
from reviewbot.launch.recipes.cluster import Cluster
from reviewbot.launch.recipes.reference import additional_settings
from reviewbot.paths import absolute, is_under, split_last
from reviewbot.policy.model import Policy
from reviewbot.unknown import choices, spelled

# Where the cache lies in `HF_HOME`.
_HUB = "/hub"
_CACHE_FLAG = "download-dir"


def other_checkpoints(
    launch: Launch, point: Point, effects: Sequence[Effect], policy: Policy
) -> Iterator[Unlisted]:
    """A folder's name proves nothing: it must lie in the hub's cache, or be downloaded to."""
    commands, places = policy.recipes.commands.get(launch.engine), policy.recipes.weights
    # A row's own `MODEL` is held as that.
    replaced = additional_settings(point).get("MODEL")
    own = [point.model, places.mount, *([replaced.value] if replaced else [])]
    own += (one.detail for one in effects if one.kind == "download" and one.target == point.model)
    hubs = _hubs([launch], policy)

    def is_own(written: str) -> bool:
        path = posixpath.normpath(written.removeprefix("hf://").removeprefix("hf:"))
        cache = path.partition("/models--")[0]
        name = hub_id(path) if cache in hubs or cache.removesuffix(_HUB) in hubs else path
        return name.lower() in (one.rstrip("/").lower() for one in own)

    settings = settings_of(launch, policy.flags)
    for setting in settings.matching(["*revision"]):
        if setting.written.startswith("refs/pr/"):
            reason = f"`{setting}` is a pull request on the hub, which anyone can open"
            yield Unlisted(reason, "", setting.where)
    for setting in settings.matching(commands.weights if commands else ()):
        if not all(map(is_own, choices(setting.written))):
            reason = (
                f"The server loads `{spelled(setting.written)}`, which may not be `{point.model}`"
            )
            yield Unlisted(reason, "", setting.where)


def _other_caches(launch: Launch, shared: Sequence[str], policy: Policy) -> Iterator[Unlisted]:
    """A folder inside a shared one may have been filled by anyone. Any other starts empty."""
    names = (*policy.recipes.weights.hub_variables, _CACHE_FLAG)
    for setting in settings_of(launch, policy.flags).matching(names):
        path = posixpath.normpath(setting.written)
        around = [one for one in shared if is_under(path, one)]
        if around and {path, path.removesuffix(_HUB)}.isdisjoint(around):
            reason = f"`{setting}` is not the cluster's hub cache, and may hold other weights"
            yield Unlisted(reason, "", setting.where)


def _hubs(launches: Sequence[Launch], policy: Policy) -> set[str]:
    places = policy.recipes.weights
    named = (one.env.get(name) for one in launches for name in places.hub_variables)
    flags = (settings_of(one, policy.flags).value(_CACHE_FLAG) for one in launches)
    return {one.rstrip("/") for one in (*places.hub_folders, *named, *flags) if one}


def covered_weights(
    effects: Sequence[Effect], launches: Sequence[Launch], cluster: Cluster, policy: Policy
) -> Iterator[Unlisted]:
    """What is mounted, linked, copied or fetched to where the model is looked for."""
    places, hubs = policy.recipes.weights, _hubs(launches, policy)
    mounts = (e for e in effects if e.kind == "mount" and e.source.rstrip("/") in cluster.caches)
    shared = [absolute(one.target, "/") for one in mounts]
    for launch in launches:
        yield from _other_caches(launch, [*places.hub_folders, *shared], policy)
    for effect in effects:
        path, source = effect.target, effect.source
        if effect.kind == "download":
            path, source = effect.detail, effect.target
        if effect.kind == "mount":
            path = absolute(path, "/")
            is_hub = any(is_under(path, hub) or is_under(hub, path) for hub in hubs)
            is_foreign = is_hub and source.rstrip("/") not in cluster.caches
            covers = is_foreign or is_under(path, places.mount)
        else:
            folder = split_last(path)[0] if path.endswith(".safetensors") else path
            covers = effect.kind in ("write", "download") and folder == places.mount
        if covers and source:
            reason = f"`{spelled(source)}` is put at `{spelled(path)}`, and may hold other weights"
            yield Unlisted(reason, "", effect.where)
