"""The `precision` section."""

from reviewbot.policy.flags import Limit
from reviewbot.policy.section import Section


class ModelPrecision(Section):
    """The precision rules of one model."""

    title: str
    # By pattern of setting names.
    limits: dict[str, Limit]
    # By pattern of dotted keys in the model's config, overridden or edited.
    keys: dict[str, Limit] = {}
    # Any other engine must first pass `other_engines_need`. Empty allows every engine.
    engines: tuple[str, ...] = ()
    other_engines_need: str = ""


class PrecisionPolicy(Section):
    """Precision rules that hold for single models."""

    # By model prefix.
    models: dict[str, ModelPrecision]
