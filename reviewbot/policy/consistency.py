"""The `consistency` section."""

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


class ConsistencyPolicy(Section):
    """How the changelog is read, and which registries may be asked about an image."""

    changelog: ChangelogRules
    registries: dict[str, Registry]
