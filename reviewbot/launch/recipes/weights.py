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
        name = hub_id(path) if any(is_under(path, hub) for hub in hubs) else path
        return name.lower() in (one.rstrip("/").lower() for one in own)

    for setting in settings_of(launch, policy.flags).matching(commands.weights if commands else ()):
        if not all(map(is_own, choices(setting.written))):
            reason = (
                f"The server loads `{spelled(setting.written)}`, which may not be `{point.model}`"
            )
            yield Unlisted(reason, "", setting.where)


def _hubs(launches: Sequence[Launch], policy: Policy) -> set[str]:
    places = policy.recipes.weights
    named = (one.env.get(name) for one in launches for name in places.hub_variables)
    return {*places.hub_folders, *filter(None, named)}


def covered_weights(
    effects: Sequence[Effect], launches: Sequence[Launch], cluster: Cluster, policy: Policy
) -> Iterator[Unlisted]:
    """What is mounted, linked, copied or fetched to where the model is looked for."""
    places, hubs = policy.recipes.weights, _hubs(launches, policy)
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
