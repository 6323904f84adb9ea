"""A whole policy."""

from datetime import date
from functools import lru_cache, reduce
from typing import Annotated, Any, TypeVar, cast

from pydantic.json_schema import SkipJsonSchema

from reviewbot.identity import Identity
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
from reviewbot.policy.limits import Rule
from reviewbot.policy.models import ModelsPolicy
from reviewbot.policy.owners import OwnersPolicy
from reviewbot.policy.patches import PatchesPolicy
from reviewbot.policy.recipes import RecipesPolicy
from reviewbot.policy.reminders import Reminder
from reviewbot.policy.runs import RunsPolicy
from reviewbot.policy.scripts import ScriptsPolicy
from reviewbot.policy.section import Section

S = TypeVar("S", bound=Section)


class CheckPolicy(Section):
    """Whether and since when a check runs. An advisory check only warns."""

    number: int
    enabled: bool = True
    advisory: bool = False
    # Whether an advisory check's `needs_maintainer` warnings still keep the gate pending.
    awaits_maintainer: bool = False
    starts: date | None = None
    # What its servers must keep to, besides its code. A check may consist of these alone.
    limits: dict[str, Rule] = {}
    title: str = ""


class Policy(Section):
    """The rules by which reviewbot judges a pull request."""

    checks: dict[str, CheckPolicy]
    # Added to the end of what every verdict says that no check covers.
    not_covered: str = ""
    reminders: dict[str, Reminder] = {}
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
    consistency: ConsistencyPolicy
    coverage: CoveragePolicy
    cookbook: CookbookPolicy
    runs: RunsPolicy
    gate: GatePolicy
    # The files as merged, which hold the checks' own settings too.
    written: Annotated[Any, SkipJsonSchema()] = None

    def of(self, kind: type[S]) -> S:
        """The settings that a check declares."""
        return cast(S, _declared(Identity(self.written), kind))

    def at(self, dotted: str) -> Any:
        """A check's own setting as written, for the few other parts that mention one."""
        return reduce(lambda mapping, key: mapping.get(key, {}), dotted.split("."), self.written)


@lru_cache(maxsize=128)
def _declared(written: Identity[Any], kind: type[Section]) -> Section:
    return kind.model_validate(written.of.get(kind.KEY, {}))
