"""The servers of a point that draft with weights."""

from dataclasses import dataclass

from reviewbot.benchmarks.point import Point
from reviewbot.evidence.hub import Weights
from reviewbot.launch.flags.checkpoints import is_hub_id, snapshot_revision
from reviewbot.launch.flags.effective import Server, servers_of
from reviewbot.launch.model import Resolution
from reviewbot.launch.speculation import Speculation, resolved_speculation
from reviewbot.policy.model import Policy
from reviewbot.unknown import is_known


@dataclass(frozen=True)
class Drafter:
    point: Point
    server: Server
    speculation: Speculation

    @property
    def embedded(self) -> bool:
        """Whether the draft ships inside the target's checkpoint."""
        return self.speculation.draft in (None, self.point.model, self._target)

    @property
    def checkpoint(self) -> str:
        """The hub id that holds the draft, or a local folder that could not be traced to one."""
        return self._target if self.embedded else str(self.speculation.draft)

    @property
    def weights(self) -> Weights | None:
        """None when it is not known where on the hub they are."""
        settings, speculation = self.server.settings, self.speculation
        path = settings.get("model") if self.embedded else speculation.settings["draft"]
        revision = (
            speculation.revision
            or (self.embedded and settings.value("revision"))
            or (path and snapshot_revision(path.written))
            or "main"
        )
        if not (is_hub_id(self.checkpoint) and is_known(revision)):
            return None
        has_folder = self.embedded and speculation.method != "mtp" and speculation.method.isalnum()
        folder = speculation.method if has_folder else ""
        return Weights(self.checkpoint, revision, self.embedded, folder)

    @property
    def _target(self) -> str:
        served = self.server.settings.value("model")
        return served if is_hub_id(served) else self.point.model

    def __str__(self) -> str:
        if self.embedded:
            return f"the draft head embedded in `{self.checkpoint}`"
        return f"the draft `{self.checkpoint}`"


def drafters_of(resolution: Resolution, policy: Policy) -> list[Drafter]:
    """Every role counts: a prefill server loads the draft too."""
    return [
        Drafter(resolution.point, server, speculation)
        for server in servers_of(resolution, policy.flags)
        if (speculation := resolved_speculation(resolution, server.launch, policy))
        and speculation.method not in policy.drafts.weightless_methods
    ]
