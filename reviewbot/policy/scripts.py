"""The `scripts` section."""

from typing import Literal

from reviewbot.policy.section import Section


class WorkflowPolicy(Section):
    """The variables that the workflow hands to a launcher, besides the point's own fields."""

    constants: dict[str, str]
    agentic: dict[str, str]
    renamed: dict[str, str]


class ScriptsPolicy(Section):
    """What launchers and benchmark scripts can assume about their host."""

    workflow: WorkflowPolicy
    host_variables: tuple[str, ...]
    image_variables: tuple[str, ...]
    benchmarks: str
    conventional_scripts: tuple[str, ...]
    libraries: tuple[str, ...]
    readiness: tuple[str, ...]
    servers: dict[str, str]
    roles: dict[str, Literal["prefill", "decode"]]
    clients: tuple[str, ...]
    sidecars: tuple[str, ...]
    injector: str
