"""Ways in which a recipe serves other weights under the name of the entry's model."""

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


def other_checkpoints(launch: Launch, point: Point, policy: Policy) -> Iterator[Unlisted]:
    commands = policy.recipes.commands.get(launch.engine)
    # A row's own `MODEL` is held as that.
    replaced = additional_settings(point).get("MODEL")
    own = [point.model, policy.recipes.weights.mount, *([replaced.value] if replaced else [])]
    for setting in settings_of(launch, policy.flags).matching(commands.weights if commands else ()):
        served = (hub_id(path.rstrip("/"), [point.model]) for path in choices(setting.value))
        if not {path.lower() for path in served} <= {name.lower() for name in own}:
            reason = f"The server loads `{spelled(setting.written)}`, which is not `{point.model}`"
            yield Unlisted(reason, "", setting.where)


def covered_weights(
    effects: Sequence[Effect], launches: Sequence[Launch], cluster: Cluster, policy: Policy
) -> Iterator[Unlisted]:
    """What is mounted, linked, copied or fetched to where the model is looked for."""
    places = policy.recipes.weights
    named = (one.env.get(name) for one in launches for name in places.hub_variables)
    hubs = {*places.hub_folders, *filter(None, named)}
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
