"""The `patches` section."""

from reviewbot.policy.section import Section, Severity


class PackageClasses(Section):
    """Patterns of package names, in lower case and with `-` for `_`. The first class wins."""

    clients: tuple[str, ...]
    frontends: tuple[str, ...]
    sidecars: tuple[str, ...]
    engines: tuple[str, ...]
    utilities: tuple[str, ...]


class OwnReleases(Section):
    """Where the makers of an engine publish it."""

    packages: tuple[str, ...]
    # On GitHub.
    owners: tuple[str, ...]
    indexes: tuple[str, ...] = ()


class PatchesPolicy(Section):
    """What belongs to the serving stack, and what may be done to it."""

    packages: PackageClasses
    makers: tuple[str, ...]
    sidecar_release: Severity
    frontend_commit: Severity
    unlisted_release: Severity
    # By engine.
    own_releases: dict[str, OwnReleases]
    default_indexes: tuple[str, ...]
    diagnostics: tuple[str, ...]
    harness_code: tuple[str, ...]
    stack_paths: tuple[str, ...]
    program_folders: tuple[str, ...]
    programs: tuple[str, ...]
    scratch_paths: tuple[str, ...]
    caches: tuple[str, ...]
    repository_mounts: dict[str, str]
    library_variables: tuple[str, ...]
    allocators: tuple[str, ...]
    trusted_installers: tuple[str, ...]
    shared_libraries: tuple[str, ...]
    own_repositories: tuple[str, ...]
