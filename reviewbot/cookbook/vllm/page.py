"""A recipe file, and a Markdown page of the older site."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from reviewbot.cookbook.model import DocumentedCommand, Mention, Placed, Wanted
from reviewbot.cookbook.prose import Prose, read_prose
from reviewbot.cookbook.vllm import builder, schema, selections
from reviewbot.errors import Unreadable
from reviewbot.evidence.sources import Source
from reviewbot.launch.model import Launch
from reviewbot.location import Location
from reviewbot.policy.cookbook import CookbookPolicy
from reviewbot.yamlfile import YamlMap

ENGINE = "vllm"
MAX_COMMANDS = 50_000


@dataclass(frozen=True, eq=False)
class RecipePage:
    source: Source
    path: str
    policy: CookbookPolicy
    # By GPU and by the words that select them.
    _launches: dict[tuple[str, str], Launch] = field(default_factory=dict, init=False, repr=False)

    @property
    def address(self) -> str:
        return self.path.removeprefix("models/").removesuffix(".yaml")

    @property
    def url(self) -> str:
        return f"https://recipes.vllm.ai/{self.address}"

    @cached_property
    def recipe(self) -> YamlMap:
        return selections.read_mapping(self.source, self.path)

    @cached_property
    def site(self) -> selections.Site:
        return selections.read_site(self.source)

    @cached_property
    def guide(self) -> Prose:
        # A block scalar starts on the line after its key.
        start = Location(self.path, self.recipe.at("guide").line + 1)
        return read_prose(str(self.recipe.get("guide") or ""), start, ENGINE, self.policy)

    def commands(self, wanted: Wanted) -> list[DocumentedCommand]:
        built = list(islice(self._built(wanted), MAX_COMMANDS + 1))
        if len(built) > MAX_COMMANDS:
            raise Unreadable(f"`{self.path}` offers more than {MAX_COMMANDS:,} commands, the limit")
        return [*built, *self.guide.commands]

    def mentions(self) -> list[Mention]:
        return self.guide.mentions

    def unknown_keys(self) -> list[Placed]:
        return list(schema.unknown_keys(self.recipe))

    def _built(self, wanted: Wanted) -> Iterator[DocumentedCommand]:
        recipe, site = self.recipe, self.site
        for variant in selections.variants_serving(recipe, wanted.checkpoint):
            checkpoint, where = builder.checkpoint(recipe, variant)
            for name in self.policy.gpus if wanted.gpu is None else [wanted.gpu]:
                gpu = site.gpu(self.policy.vllm_gpu_ids.get(name, name))
                if not selections.runs_on(recipe, variant, gpu):
                    continue
                for layout in selections.layouts(recipe, site, variant, gpu):
                    spread = layout.nodes > 1 or layout.role != "agg"
                    if spread and not wanted.multinode:
                        continue
                    for choice, label in selections.with_options(recipe, site, layout, wanted):
                        if (name, label) not in self._launches:
                            words = builder.build(recipe, choice)
                            self._launches[name, label] = words.launch(ENGINE, choice.role, where)
                        launch = self._launches[name, label]
                        yield DocumentedCommand(
                            launch, checkpoint, frozenset([name]), label, spread
                        )


@dataclass(frozen=True, eq=False)
class LegacyPage:
    source: Source
    path: str
    policy: CookbookPolicy

    @property
    def address(self) -> str:
        return f"en/latest/{self.path.removesuffix('.md')}.html"

    @property
    def url(self) -> str:
        return f"https://docs.vllm.ai/projects/recipes/{self.address}"

    @cached_property
    def prose(self) -> Prose:
        text = self.source.text(self.path) or ""
        return read_prose(text, Location(self.path, 1), ENGINE, self.policy)

    def commands(self, wanted: Wanted) -> list[DocumentedCommand]:
        return self.prose.commands

    def mentions(self) -> list[Mention]:
        return self.prose.mentions

    def unknown_keys(self) -> list[Placed]:
        return []
