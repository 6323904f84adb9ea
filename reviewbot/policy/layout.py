"""The `layout` section."""

from reviewbot.policy.section import Section


class LayoutPolicy(Section):
    """Where the repository keeps things, and how its configs expand into points."""

    roots: tuple[str, ...]
    config_folders: tuple[str, ...]
    master_pattern: str
    runners_file: str
    changelog: str
    changelog_folder: str
    checklist: tuple[str, ...]
    models: tuple[str, ...]
    golden_curves: tuple[str, ...]
    thresholds: tuple[str, ...]
    waivers: str
    launchers: str
    benchmark_files: tuple[str, ...]
    inert_files: tuple[str, ...]
    input_files: tuple[str, ...]
    shared_files: tuple[str, ...]
    client_files: tuple[str, ...]
    launcher_files: tuple[str, ...]
    launcher_folders: tuple[str, ...]
    harness: tuple[str, ...]
    engines: dict[str, str]
    context_margin: int
    agentic_duration: int
    max_dram_mib: int
