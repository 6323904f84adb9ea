"""The `coverage` section."""

from typing import Literal

from reviewbot.policy.section import Section

Place = Literal["entry", "scenario", "row", "runners", "cluster", "recipe", "srun"]
# A change to a `compared` key is a changed launch. One to an `inert` key is not.
Standing = Literal["compared", "inert"]


class CoveragePolicy(Section):
    """What is known, besides what reviewbot reads. Anything else waits for a maintainer."""

    # By dotted key, which stands for all below it. `*` is any one key, or any item of a list.
    keys: dict[Place, dict[str, Standing]]
    # For a dotted key that chooses a component: patterns of the values that are known.
    values: dict[Place, dict[str, tuple[str, ...]]]
    # By pattern of paths, for files that no launch reads. An `idle` one is worth a warning.
    files: dict[str, Literal["inert", "idle"]]
    # The harness's own commands, with which a recipe may measure.
    commands: tuple[str, ...]
    # Patterns of the programs that a service may start, and of the images that it may run in.
    services: tuple[str, ...]
    service_images: tuple[str, ...]
    # By pattern of variables that steer the client: patterns of the values that are harmless.
    client_variables: dict[str, tuple[str, ...]]
