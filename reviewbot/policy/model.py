"""A whole policy."""

from datetime import date

from reviewbot.policy.architecture import ArchitecturePolicy
from reviewbot.policy.chat import ChatPolicy
from reviewbot.policy.checklist import ChecklistPolicy
from reviewbot.policy.consistency import ConsistencyPolicy
from reviewbot.policy.cookbook import CookbookPolicy
from reviewbot.policy.coverage import CoveragePolicy
from reviewbot.policy.drafts import DraftsPolicy
from reviewbot.policy.flags import FlagsPolicy
from reviewbot.policy.gate import GatePolicy
from reviewbot.policy.golden import GoldenPolicy
from reviewbot.policy.images import ImagesPolicy
from reviewbot.policy.layout import LayoutPolicy
from reviewbot.policy.metrics import MetricsPolicy
from reviewbot.policy.models import ModelsPolicy
from reviewbot.policy.owners import OwnersPolicy
from reviewbot.policy.patches import PatchesPolicy
from reviewbot.policy.precision import PrecisionPolicy
from reviewbot.policy.recipes import RecipesPolicy
from reviewbot.policy.runs import RunsPolicy
from reviewbot.policy.scripts import ScriptsPolicy
from reviewbot.policy.section import Section


class CheckPolicy(Section):
    """Whether and since when a check runs. An advisory check only warns."""

    number: int
    enabled: bool = True
    advisory: bool = False
    # Whether an advisory check's `needs_maintainer` warnings still keep the gate pending.
    awaits_maintainer: bool = False
    starts: date | None = None


class Policy(Section):
    """The rules by which reviewbot judges a pull request."""

    checks: dict[str, CheckPolicy]
    not_covered: str
    layout: LayoutPolicy
    scripts: ScriptsPolicy
    recipes: RecipesPolicy
    flags: FlagsPolicy
    owners: OwnersPolicy
    checklist: ChecklistPolicy
    images: ImagesPolicy
    models: ModelsPolicy
    patches: PatchesPolicy
    golden: GoldenPolicy
    drafts: DraftsPolicy
    chat: ChatPolicy
    architecture: ArchitecturePolicy
    precision: PrecisionPolicy
    metrics: MetricsPolicy
    consistency: ConsistencyPolicy
    coverage: CoveragePolicy
    cookbook: CookbookPolicy
    runs: RunsPolicy
    gate: GatePolicy
