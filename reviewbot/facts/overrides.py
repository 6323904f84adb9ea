"""Changes to a model's config: overrides on the command line, and edits to the file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from reviewbot.benchmarks.point import Point
from reviewbot.effect import Effect
from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Resolution
from reviewbot.location import Location
from reviewbot.paths import last_part, split_last
from reviewbot.patterns import fits
from reviewbot.policy.architecture import ArchitecturePolicy
from reviewbot.policy.model import Policy
from reviewbot.unknown import expressions, is_known

MAX_RENAMES = 4

_KEY = r"([A-Za-z_]\w{0,79})"
_QUOTE = r"""\\?["']"""
_ASSIGN = r"\s{0,8}(?://|[-+*/|])?=(?!=)"
# The ways in which Python, jq and JSON itself set or remove a key.
_CHANGED_KEY = re.compile(
    rf"\[{_QUOTE}{_KEY}{_QUOTE}\]{_ASSIGN}"
    rf"|\.{_KEY}{_ASSIGN}"
    rf"|{_QUOTE}{_KEY}{_QUOTE}\s{{0,8}}:(?![ \t]*$)"
    rf"|(?:\.pop|\.setdefault)\({_QUOTE}{_KEY}"
    rf"|(?:\.update\(|\{{)\s{{0,8}}{_KEY}\s{{0,8}}[=:]"
    rf"|\bdel\b[^\n;]{{0,80}}[.\"']{_KEY}",
    re.MULTILINE,
)
_COMMENT = re.compile(r"(?:^|\s)#\s.*")
_WORD = re.compile(rf"\b{_KEY}")
_STREAM_EDITORS = ("sed", "gsed", "perl", "awk", "gawk")


@dataclass(frozen=True)
class ConfigEdit:
    """A write to a file with a model config's name."""

    where: Location
    # The keys that the writing code sets or removes, as far as its text shows them.
    keys: tuple[str, ...]
    # Whether the file lies with a model. Otherwise only its keys can show that it is a model's.
    in_model_folder: bool


def overrides_of(settings: Settings, policy: ArchitecturePolicy) -> Settings:
    """The overridden keys of the model's config, each under its dotted path in the config."""
    return Settings(
        {
            path: replace(setting, name=path)
            for flag in policy.override_flags
            for path, setting in settings.under(flag).items()
        }
    )


def config_key(setting: Setting) -> str:
    """The key of a model's config that a flag, an override or a variable stands for."""
    return setting.name.rpartition(".")[2].replace("-", "_").lower()


def is_native(setting: Setting, point: Point, policy: ArchitecturePolicy) -> bool:
    return setting.value in policy.native.get(point.model_prefix, {}).get(config_key(setting), ())


def config_edits(resolution: Resolution, policy: Policy) -> Iterator[ConfigEdit]:
    """On the host too, since a model's folder is mounted from there."""
    rules = policy.architecture
    writes = [
        effect
        for effect in resolution.effects
        if effect.kind in ("write", "patch", "mount") and effect.place != "client"
    ]
    for effect in writes:
        if _is_config(effect.target, rules.config_files):
            chain = _with_sources(effect, writes)
            keys = dict.fromkeys(key for link in chain for key in _changed_keys(link))
            # A plain copy or link of the shipped file changes nothing.
            if keys or chain[1:] or not _is_shipped(effect, resolution, policy):
                is_model = _in_model_folder(effect.target, resolution, policy)
                yield ConfigEdit(effect.where, tuple(keys), is_model)


@lru_cache(maxsize=4096)
def _is_config(path: str, names: tuple[str, ...]) -> bool:
    name = last_part(path)
    # `hf_hub_download(id, "config.json")` names the file only in the expression that finds it.
    words = [name] if is_known(name) else re.split(r"[\s,()/]+", " ".join(expressions(name)))
    return any(fits(word, names) for word in words)


def _is_shipped(effect: Effect, resolution: Resolution, policy: Policy) -> bool:
    source = effect.source
    is_config = _is_config(source, policy.architecture.config_files)
    has_content = "\n" in effect.detail and effect.program in ("cp", "ln", "mv")
    return is_config and not has_content and _in_model_folder(source, resolution, policy)


def _in_model_folder(path: str, resolution: Resolution, policy: Policy) -> bool:
    folders = {
        setting.written.rstrip("/")
        for launch in resolution.launches
        for setting in settings_of(launch, policy.flags).matching(policy.flags.checkpoints)
    }
    return (
        not is_known(path)
        or split_last(path)[0] in folders
        or fits(path.lower(), policy.architecture.model_folders)
    )


def _with_sources(effect: Effect, writes: Sequence[Effect]) -> list[Effect]:
    """The effect, and those that wrote the temporary file which it moves into place."""
    chain = [effect]
    for _ in range(MAX_RENAMES):
        sources = {link.source for link in chain}
        chain = list(dict.fromkeys([*chain, *(w for w in writes if w.target in sources)]))
    return chain


def _changed_keys(effect: Effect) -> list[str]:
    if effect.program in _STREAM_EDITORS:
        # Whatever key a substitution names is one that it may change.
        script = effect.detail.replace(effect.target, "")
        return [word for word in _WORD.findall(script) if "_" in word]
    found = _CHANGED_KEY.finditer(_COMMENT.sub("", effect.detail))
    return [match[match.lastindex or 0] for match in found]
