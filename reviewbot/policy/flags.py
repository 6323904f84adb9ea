"""The `flags` section."""

from reviewbot.policy.section import Section


class Fold(Section):
    """A flag that is another way to write other settings."""

    # The setting that takes its value. Without one, the flag keeps its own name.
    to: str = ""
    # What it sets besides, unless its value is one of `off`.
    also: dict[str, str] = {}
    off: tuple[str, ...] = ()
    # Values that say no more than `also` does.
    implied: tuple[str, ...] = ()


class SpeculationFlags(Section):
    """Which settings say how an engine drafts. Of a list, the first that is present counts."""

    method: str
    # The method of an engine that only has an on/off switch, or that is given a length alone.
    default_method: str = ""
    # The same by the value of `--model`, where that is the engine's own name for a model.
    default_method_by_model: dict[str, str] = {}
    draft: str = ""
    revision: str = ""
    length: tuple[str, ...] = ()
    # By method: settings to try first, and what to add to each.
    length_by_method: dict[str, dict[str, int]] = {}
    kv_dtype: str = ""
    sampler: str = ""
    sampler_by_method: dict[str, str] = {}
    # By method: switches that choose another sampler.
    sampler_switches: dict[str, dict[str, str]] = {}
    # A setting that names the verifier, switches that choose one, and the one used otherwise.
    verifier: str = ""
    verifier_switches: dict[str, str] = {}
    default_verifier: str = ""
    adaptive: str = ""
    # The simulated acceptance length, and what to add to put it on the golden curves' scale.
    acceptance: str = ""
    acceptance_offset: int = 0
    # The same as a mean rate per draft token, or as a list with a rate for each position.
    acceptance_rate: str = ""
    # Values without which the engine ignores the simulated length.
    acceptance_needs: dict[str, str] = {}


class EngineFlags(Section):
    """How one engine spells its settings. Names have dashes up to the first dot."""

    aliases: dict[str, str] = {}
    folds: dict[str, Fold] = {}
    # Flags that an argparse abbreviation may stand for, besides those named above.
    abbreviable: tuple[str, ...] = ()
    # Flags that name a YAML file of further settings.
    config_files: tuple[str, ...] = ()
    # Variables with the first prefix override those with the second.
    variable_prefixes: dict[str, str] = {}
    # By setting: patterns of values, and the value that they mean.
    values: dict[str, dict[str, str]] = {}
    speculation: SpeculationFlags | None = None


class ImageDefault(Section):
    """Variables that a family of images sets. Each list of patterns must fit the point."""

    variables: dict[str, str]
    engines: tuple[str, ...] = ("*",)
    skus: tuple[str, ...] = ("*",)
    images: tuple[str, ...] = ("*",)
    # Values in a launch that are not known to undo the image's.
    ineffective: tuple[str, ...] = ()


class FlagsPolicy(Section):
    """How engines spell their settings, and what each setting is for."""

    # Patterns of flags that take no value, and of those that take several.
    switches: tuple[str, ...]
    lists: tuple[str, ...]
    # Patterns of settings whose values ignore letter case.
    caseless: tuple[str, ...]
    # Settings that name a checkpoint.
    checkpoints: tuple[str, ...]
    # Methods as the golden curves name them, for all models and by model prefix.
    methods: dict[str, str]
    methods_by_model: dict[str, dict[str, str]]
    verifiers: dict[str, str]
    image_defaults: dict[str, ImageDefault]
    engines: dict[str, EngineFlags]
