"""The `drafts` section."""

from reviewbot.policy.section import Section


class Tensors(Section):
    """Patterns of tensor names in a checkpoint."""

    # A draft inside its target. `{layers}` is the target's `num_hidden_layers`.
    embedded: tuple[str, ...]
    # What stays wide even in a quantized checkpoint, and so says nothing about its format.
    ignored: tuple[str, ...]


class DraftsPolicy(Section):
    """Which drafts have weights, and how those are stored and converted."""

    weightless_methods: tuple[str, ...]
    tensors: Tensors
    weight_files: tuple[str, ...]
    converters: tuple[str, ...]
