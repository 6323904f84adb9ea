"""The `recipes` section."""

from reviewbot.policy.section import Section


class EngineCommands(Section):
    """The words that start an engine, up to the model's name."""

    native: tuple[str, ...]
    dynamo: tuple[str, ...] = ()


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
    commands: dict[str, EngineCommands]
    connectors: dict[str, str]
    dynamo_default_version: str
    dynamo_repository: str
    code_keys: tuple[str, ...]
