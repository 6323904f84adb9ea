"""The `consistency` section."""

from reviewbot.policy.limits import Limit
from reviewbot.policy.section import Section, Severity


class Registry(Section):
    """An image registry that may be asked, and the other hosts that may issue its tokens."""

    url: str
    token_hosts: tuple[str, ...] = ()


class UnnamedGrades(Section):
    """What each kind of change gets when no new changelog entry names its config."""

    submitted: Severity
    reached: Severity
    uncertain: Severity
    removed: Severity
    trimmed: Severity


class InertKeys(Section):
    """Patterns of dotted keys, in a master config and in a recipe, that change no run."""

    config: tuple[str, ...]
    recipe: tuple[str, ...]


class ChangelogRules(Section):
    """What a new changelog entry may hold, and which changes need one."""

    keys: tuple[str, ...]
    required: tuple[str, ...]
    excludes: dict[str, tuple[str, ...]]
    link_placeholder: str
    folder_marker: str
    unnamed: UnnamedGrades
    needs_no_entry: InertKeys


class RequiredSetting(Section):
    """A setting that servers must have, with a value that a regular expression accepts."""

    value: str
    # Completes a sentence that says that the setting is absent or different.
    otherwise: str
    fix: str
    engines: tuple[str, ...] = ("*",)
    models: tuple[str, ...] = ("*",)
    severity: Severity = "fail"


class VideoRules(Section):
    """What a video deployment must and must not run with."""

    concurrency: int
    gpu_settings: tuple[str, ...]
    required_settings: dict[str, RequiredSetting]
    limits: dict[str, Limit]


class ConsistencyPolicy(Section):
    """What configs, recipes and the changelog must agree on."""

    mismatches: dict[str, Severity]
    context_settings: tuple[str, ...]
    max_stream_interval: int
    stream_settings: tuple[str, ...]
    moving_pin: Severity
    changelog: ChangelogRules
    video: VideoRules
    registries: dict[str, Registry]
