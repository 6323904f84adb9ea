"""How a launch drafts, in the terms of the golden curves."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from reviewbot.benchmarks.point import Point
from reviewbot.identity import Identity
from reviewbot.launch.flags.checkpoints import hub_id, is_hub_id
from reviewbot.launch.flags.model import Doubt, Setting, Settings
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.flags.values import items_of
from reviewbot.launch.model import Launch, Resolution, per_launch
from reviewbot.launch.recipes.schema import Recipe
from reviewbot.launch.recipes.servers import launch_of, with_extra_arguments
from reviewbot.location import Location
from reviewbot.policy.flags import SpeculationFlags
from reviewbot.policy.model import Policy
from reviewbot.unknown import is_known
from reviewbot.yamlfile import YamlMap

# What vLLM infers from the name of a draft when no method is given.
_METHODS_IN_NAMES = ("eagle3", "eagle", "dflash", "dspark")


@dataclass(frozen=True)
class Speculation:
    """A field is None when the launch does not set it, or when `doubts` says why it is unknown."""

    method: str
    # None for a head that is embedded in the target.
    draft: str | None = None
    length: int | None = None
    # The simulated value, on the golden curves' scale.
    acceptance_length: float | None = None
    sampler: str | None = None
    verifier: str | None = None
    kv_dtype: str | None = None
    revision: str | None = None
    adaptive: bool = False
    # The setting behind each field, by the field's name. `method` is always there.
    settings: Mapping[str, Setting] = field(default_factory=dict, compare=False)
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)

    @property
    def where(self) -> Location:
        return self.settings["method"].where

    def at(self, name: str) -> Location:
        """Where a field is set, or the method when it is not."""
        return self.settings[name].where if name in self.settings else self.where


def speculation_of(resolution: Resolution, policy: Policy) -> Speculation | None:
    """How a point drafts: in its decode role, else in its aggregated one."""
    launch = drafting_launch(resolution)
    return resolved_speculation(resolution, launch, policy) if launch else None


def drafting_launch(resolution: Resolution) -> Launch | None:
    launches = resolution.launches
    return next((one for role in ("decode", "agg") for one in launches if one.role == role), None)


def resolved_speculation(
    resolution: Resolution, launch: Launch, policy: Policy
) -> Speculation | None:
    """As `launch_speculation`, with a local draft folder traced to what the point downloads."""
    point = resolution.point
    speculation = launch_speculation(launch, point.model_prefix, policy)
    if speculation is None:
        return None
    # Simulation replaces the sampler or the verifier by which the launcher selected the curve.
    if isinstance(data := resolution.recipe, YamlMap) and speculation.acceptance_length:
        written = _as_written(launch, Identity(data), point, Identity(policy)) or speculation
        speculation = replace(speculation, sampler=written.sampler, verifier=written.verifier)
    if speculation.draft is None or is_hub_id(speculation.draft):
        return speculation
    if speculation.draft == settings_of(launch, policy.flags).value("model"):
        return replace(speculation, draft=point.model)
    downloads = [e for e in resolution.effects if e.kind == "download" and is_hub_id(e.target)]
    folder = speculation.draft.rstrip("/")
    filled = (effect.target for effect in downloads if effect.detail.rstrip("/") == folder)
    draft = next(filled, None) or hub_id(folder, [point.model, *(e.target for e in downloads)])
    return replace(speculation, draft=draft)


@per_launch
def _as_written(
    launch: Launch, data: Identity[YamlMap], point: Point, rules: Identity[Policy]
) -> Speculation | None:
    """The role before the launcher simulates it."""
    recipe = Recipe(None, data.of, data.of.where)
    for worker in recipe.workers if recipe.has_roles else ():
        if worker.role == launch.role:
            written = launch_of(worker, recipe, point, rules.of.recipes)
            return _speculation(with_extra_arguments(written, worker), point.model_prefix, rules)
    return None


def launch_speculation(launch: Launch, model_prefix: str, policy: Policy) -> Speculation | None:
    """None when the launch does not draft, as far as it can be read (see `speculation_doubts`)."""
    return _speculation(launch, model_prefix, Identity(policy))


@per_launch
def _speculation(launch: Launch, model_prefix: str, rules: Identity[Policy]) -> Speculation | None:
    policy = rules.of
    names = speculation_flags(launch, policy)
    settings = settings_of(launch, policy.flags)
    chosen = names and _method(settings, names)
    if not names or not chosen:
        return None
    synonyms = policy.flags.methods | policy.flags.methods_by_model.get(model_prefix, {})
    method = synonyms.get(chosen.value, chosen.value)
    length, offset = _length(settings, names, method)
    count = int(length.number) + offset if length and length.number is not None else None
    if count == 0:
        return None
    acceptance, accepted = _acceptance(settings, names, count)
    sources = {
        "method": chosen,
        "draft": settings.get(names.draft),
        "length": length,
        "acceptance_length": acceptance,
        "sampler": settings.get(names.sampler),
        "verifier": settings.get(names.verifier),
        "kv_dtype": settings.get(names.kv_dtype),
        "revision": settings.get(names.revision),
        "adaptive": settings.get(names.adaptive),
    }
    given = {key: one for key, one in sources.items() if one and one.value != "null"}
    texts = {key: one.value for key, one in given.items()}
    verifier = _verifier(settings, names)
    unknown = [
        Doubt(f"the value of `{one.spelling}` is unknown", one.where, one.name)
        for key, one in given.items()
        if not one.known and key not in ("draft", "revision")
    ]
    return Speculation(
        method=method,
        draft=texts.get("draft"),
        length=count,
        acceptance_length=accepted,
        sampler=texts.get("sampler") or _sampler(settings, names, method),
        verifier=policy.flags.verifiers.get(verifier, verifier) or None,
        kv_dtype=texts.get("kv_dtype"),
        revision=texts.get("revision"),
        adaptive=settings.is_on(names.adaptive),
        settings=given,
        doubts=tuple(dict.fromkeys([*speculation_doubts(launch, policy), *unknown])),
    )


def speculation_doubts(launch: Launch, policy: Policy) -> tuple[Doubt, ...]:
    """Why the launch might draft, or draft otherwise, than `launch_speculation` says."""
    names = speculation_flags(launch, policy)
    if names is None:
        reason = f"the policy does not say how the engine `{launch.engine}` drafts"
        return (Doubt(reason, launch.where),)
    return settings_of(launch, policy.flags).doubts_about(names.method)


def speculation_flags(launch: Launch, policy: Policy) -> SpeculationFlags | None:
    engine = policy.flags.engines.get(launch.engine)
    return engine.speculation if engine else None


def _method(settings: Settings, names: SpeculationFlags) -> Setting | None:
    """The setting that makes the launch draft, with the method as its value."""
    if given := settings.get(names.method):
        if given.value in ("true", "1") and names.default_method:
            own = names.default_method_by_model.get(settings.value("model"))
            return replace(given, value=own or names.default_method)
        return given if given.on else None
    flag, dot, _ = names.method.partition(".")
    if not dot:
        return None
    if (whole := settings.get(flag)) and not whole.known:
        return whole
    if not names.default_method:
        return None
    if draft := settings.get(names.draft):
        named = (method for method in _METHODS_IN_NAMES if method in draft.value.lower())
        return replace(draft, value=next(named, "draft_model"))
    length = next((settings[name] for name in names.length if name in settings), None)
    return length and replace(length, value=names.default_method)


def _length(settings: Settings, names: SpeculationFlags, method: str) -> tuple[Setting | None, int]:
    offsets = names.length_by_method.get(method, {}) | dict.fromkeys(names.length, 0)
    given = ((settings[name], offset) for name, offset in offsets.items() if name in settings)
    return next(given, (None, 0))


def _sampler(settings: Settings, names: SpeculationFlags, method: str) -> str | None:
    switches = names.sampler_switches.get(method, {})
    switched = (to for name, to in switches.items() if settings.is_on(name))
    return next(switched, names.sampler_by_method.get(method))


def _verifier(settings: Settings, names: SpeculationFlags) -> str:
    switched = (to for name, to in names.verifier_switches.items() if settings.is_on(name))
    return settings.value(names.verifier) or next(switched, names.default_verifier)


def _acceptance(
    settings: Settings, names: SpeculationFlags, length: int | None
) -> tuple[Setting | None, float | None]:
    """The setting that simulates acceptance, and the length that it comes to."""
    for name, needed in names.acceptance_needs.items():
        if is_known(value := settings.value(name)) and value != needed:
            return None, None
    if given := settings.get(names.acceptance):
        if given.number is None:
            return (None if given.known else given), None
        # Engines take zero and negative values to mean real acceptance.
        if given.number <= 0:
            return None, None
        return given, round(given.number + names.acceptance_offset, 9)
    if rate := settings.get(names.acceptance_rate):
        if rate.number is not None:
            return rate, None if length is None else round(1 + rate.number * length, 9)
        rates = [replace(rate, value=item).number for item in items_of(rate.value)]
        return rate, None if None in rates else round(1 + sum(filter(None, rates)), 9)
    return None, None
