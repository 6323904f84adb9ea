"""The `cookbook` section."""

from reviewbot.policy.section import Section, Severity


class Cookbook(Section):
    """An engine's upstream recipes: the repository, and the URL prefixes of its published pages."""

    title: str
    repository: str
    pages: tuple[str, ...]
    # What is merged into this branch is published.
    branch: str = "main"
    # Whether the repository also holds the engine, so that most pull requests are not recipes.
    holds_engine: bool = False
    # Pull requests here count only together with a published page.
    retired_repositories: tuple[str, ...] = ()
    # Engine repositories that hold recipes too, each with its folder. A recipe in the first of
    # them counts, and one in `repository` only if none has it.
    homes: dict[str, str] = {}


class SettingClass(Section):
    """Settings, as names or patterns, that are graded alike when they differ from the recipe."""

    settings: tuple[str, ...]
    added: Severity
    changed: Severity
    omitted: Severity
    # The page sets it for the GPU and role, and gives the launch's value nowhere for that GPU.
    contradicted: Severity = "pass"


class EngineDefault(Section):
    """Values that an engine picks by itself, so that spelling one out changes nothing."""

    # `=name` stands for the value of that other setting.
    values: dict[str, tuple[str, ...]]
    # The upstream file that says so.
    source: str = ""
    engine: str = ""
    # The first version that has it, and the first that no longer does. Neither binds an image
    # whose tag carries no version.
    since: tuple[int, ...] = ()
    before: tuple[int, ...] = ()
    checkpoints: tuple[str, ...] = ("*",)
    # Names or families; empty for all.
    gpus: tuple[str, ...] = ()
    # Not so once one of these has another value than its own default.
    unless: tuple[str, ...] = ()
    # Only so when one of these has, or when one written `name=value` has that value.
    when: tuple[str, ...] = ()


class Allowances(Section):
    """The worst that a difference can be when it has one of these excuses."""

    prose: Severity
    drift: Severity
    prescribed_draft: Severity


class CookbookPolicy(Section):
    """Where upstream recipes live, and how differences from them are graded."""

    engines: dict[str, Cookbook]
    classes: dict[str, SettingClass]
    flag_variables: dict[str, str]
    companions: dict[str, tuple[str, ...]]
    allowances: Allowances
    defaults: dict[str, EngineDefault]
    gpus: dict[str, tuple[str, ...]]
    runs_on: dict[str, tuple[str, ...]]
    routers: dict[str, tuple[str, ...]]
    router_fallbacks: dict[str, str]
    formats: tuple[str, ...]
    unpublished: tuple[str, ...]
    inert_components: tuple[str, ...]
    gpu_pattern: str
    gpu_aliases: dict[str, str]
    vllm_gpu_ids: dict[str, str]
    playground_knobs: dict[str, tuple[str, ...]]
