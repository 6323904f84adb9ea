"""The part of a launch's settings that is compared with a recipe, on either side."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from reviewbot.cookbook.hardware import is_among
from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Launch
from reviewbot.launch.speculation import Speculation, launch_speculation
from reviewbot.patterns import fits
from reviewbot.policy.cookbook import EngineDefault, SettingClass
from reviewbot.policy.model import Policy

ROLE = "disaggregation-mode"

_OFF = ("false", "0")
_VERSION = re.compile(r"[^@]*:v?(\d{1,3})\.(\d{1,3})\.(\d{1,3})(?!\d)")
_WILDCARD = re.compile(r"[*?]|\[.*?\]")


@dataclass(frozen=True)
class Profile:
    given: Mapping[str, Setting]
    # The names among those whose value is not what the engine would have chosen.
    chosen: frozenset[str]

    @property
    def key(self) -> frozenset[tuple[str, str]]:
        return frozenset((name, setting.value) for name, setting in self.given.items())


@dataclass(frozen=True, eq=False)
class Subject:
    """A checkpoint on a GPU under an engine, which together decide the defaults."""

    engine: str
    checkpoint: str
    gpu: str
    model_prefix: str
    # Empty when the image's tag carries none.
    version: tuple[int, ...]
    # The router's name, when it is the router in front of the engine that is compared.
    router: str
    policy: Policy
    _classes: dict[str, SettingClass | None] = field(default_factory=dict, repr=False)

    @property
    def names(self) -> tuple[str, ...]:
        """What stays the same when the image is bumped."""
        return self.engine, self.checkpoint, self.gpu, self.router

    def class_of(self, name: str) -> SettingClass | None:
        """None for a setting that is not compared."""
        if name not in self._classes:
            fitting = [
                (pattern == name, len(_WILDCARD.sub("", pattern)), order, one)
                for order, one in enumerate(self.policy.cookbook.classes.values())
                if fits(name, one.settings)
                for pattern in one.settings
                if fits(name, [pattern])
            ]
            best = max(fitting, key=lambda found: found[:3])[3] if fitting else None
            graded = best and {best.added, best.changed, best.omitted} != {"pass"}
            self._classes[name] = best if graded else None
        return self._classes[name]

    def can_run(self, setting: Setting) -> bool:
        cookbook = self.policy.cookbook
        return self.gpu not in cookbook.gpus or all(
            is_among(self.gpu, [family], cookbook)
            for family, patterns in cookbook.runs_on.items()
            if fits(setting.canonical.lower(), patterns)
        )

    def documented(self, launch: Launch) -> Profile:
        speculation = launch_speculation(launch, self.model_prefix, self.policy)
        return self.profile(launch, settings_of(launch, self.policy.flags), speculation)

    def profile(
        self, launch: Launch, settings: Settings, speculation: Speculation | None
    ) -> Profile:
        stated = {name: one for name, one in settings.items() if one.kind != "image"}
        for variable, flag in self.policy.cookbook.flag_variables.items():
            if setting := stated.pop(variable, None):
                stated.setdefault(flag, replace(setting, name=flag))
        given = {name: setting for name, setting in stated.items() if self.class_of(name)}
        if speculation:
            self._spell_out(speculation, given)
        if launch.role != "agg" and self.class_of(ROLE):
            given[ROLE] = Setting(ROLE, launch.role, f"--{ROLE}", launch.role, launch.where)
        return Profile(given, self._chosen(given, stated))

    @cached_property
    def draft_settings(self) -> tuple[str, str]:
        """The names of the speculative method and of the draft checkpoint."""
        engine = self.policy.flags.engines.get(self.engine)
        names = engine.speculation if engine else None
        return (names.method, names.draft) if names else ("", "")

    def _spell_out(self, speculation: Speculation, given: dict[str, Setting]) -> None:
        """The method even where the engine infers it, and the draft by its hub id."""
        method, draft = self.draft_settings
        if self.class_of(method):
            stated = given.get(method) or replace(
                speculation.settings["method"], spelling=method, written=speculation.method
            )
            given[method] = replace(stated, name=method, value=speculation.method)
        if draft in given and speculation.draft:
            given[draft] = replace(given[draft], value=speculation.draft)
            if speculation.draft.lower() == self.checkpoint.lower():
                del given[draft]

    @cached_property
    def _defaults(self) -> list[EngineDefault]:
        cookbook = self.policy.cookbook
        return [
            default
            for default in cookbook.defaults.values()
            if default.engine in ("", self.engine)
            and fits(self.checkpoint.lower(), map(str.lower, default.checkpoints))
            and (not default.gpus or is_among(self.gpu, default.gpus, cookbook))
            and (not self.version or default.since <= self.version < (default.before or (1000,)))
        ]

    def _chosen(
        self, given: Mapping[str, Setting], stated: Mapping[str, Setting]
    ) -> frozenset[str]:
        always = [one for one in self._defaults if not one.unless and not one.when]

        def holds(condition: str) -> bool:
            name, _, value = condition.partition("=")
            if name not in stated:
                return False
            return stated[name].value == value if value else not _is_default(name, stated, always)

        holding = [
            one
            for one in self._defaults
            if not any(map(holds, one.unless)) and (not one.when or any(map(holds, one.when)))
        ]
        return frozenset(name for name in given if not _is_default(name, given, holding))


def version_of(image: str, engine: str) -> tuple[int, ...]:
    """The tag of another project's image, such as Dynamo's, has that project's version."""
    found = _VERSION.match(image)
    is_own = found and engine in image.partition(":")[0] and "dynamo" not in image
    return tuple(map(int, found.groups())) if found and is_own else ()


def _is_default(name: str, given: Mapping[str, Setting], defaults: Iterable[EngineDefault]) -> bool:
    usual = [
        given[value[1:]].value if value.startswith("=") and value[1:] in given else value
        for default in defaults
        for pattern, values in default.values.items()
        if pattern == name or ("*" in pattern and fits(name, [pattern]))
        for value in values
    ]
    setting = given[name]
    is_switched_off = setting.value in _OFF and {"true", "1"}.intersection(usual)
    return setting.value in usual or not (setting.on or is_switched_off)
