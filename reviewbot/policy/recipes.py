"""The `recipes` section."""

from reviewbot.policy.section import Section


class EngineCommands(Section):
    """The words that start an engine, up to the model's name."""

    native: tuple[str, ...]
    dynamo: tuple[str, ...] = ()
    # The settings that say where its weights are.
    weights: tuple[str, ...] = ("model",)


class WeightsPlaces(Section):
    """Where a container finds the entry's model."""

    mount: str
    # Folders of the hub's cache, and variables that name further ones.
    hub_folders: tuple[str, ...]
    hub_variables: tuple[str, ...]
    # Patterns of the names of a cluster's volumes that are such a cache.
    hub_volumes: tuple[str, ...]


class SharedBlocks(Section):
    """The files that a fragment is laid over, by kind of point."""

    agentic: str
    fixed_single: str
    fixed_multi: str
    other: dict[str, str]


class BoundVersion(Section):
    """A variable that the launcher sets to a component's version, for the scripts that need it."""

    # The field of the master config, and patterns of the scripts' names.
    field: str
    scripts: tuple[str, ...]


class RecipesPolicy(Section):
    """How srt-slurm recipes become launches."""

    single_node_folder: str
    multi_node_folder: str
    setup_folder: str
    shared_blocks: SharedBlocks
    other_launchers: tuple[str, ...]
    repository: str
    submodule: str
    release_tag: str
    workspace_mount: str
    agentic_client: str
    workflow_variables: tuple[str, ...]
    multi_node_variables: tuple[str, ...]
    bound_versions: dict[str, BoundVersion]
    launcher_variables: tuple[str, ...]
    ambient_variables: tuple[str, ...]
    launcher_settings: tuple[str, ...]
    runtime_settings: str
    multi_node_runtime_settings: str
    video_service: str
    weights: WeightsPlaces
    commands: dict[str, EngineCommands]
    connectors: dict[str, str]
    dynamo_default_version: str
    dynamo_repository: str
    code_keys: tuple[str, ...]
