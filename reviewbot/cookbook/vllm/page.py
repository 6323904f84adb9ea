"""A recipe file, and a Markdown page of the older site."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from reviewbot.cookbook.model import (
    CommandWords,
    DocumentedCommand,
    Edition,
    Mention,
    Placed,
    Wanted,
    placed,
)
from reviewbot.cookbook.prose import Prose, read_prose
from reviewbot.cookbook.vllm import builder, notes, schema, selections
from reviewbot.errors import Unreadable
from reviewbot.evidence.sources import Source
from reviewbot.launch.model import Launch
from reviewbot.location import Location
from reviewbot.policy.cookbook import CookbookPolicy
from reviewbot.yamlfile import YamlMap

ENGINE = "vllm"
ROUTER = "vllm-router"
MAX_COMMANDS = 50_000


def address_of(path: str) -> str:
    return "/".join(path.removesuffix(".yaml").split("/")[-2:])


@dataclass(frozen=True, eq=False)
class RecipePage:
    source: Source
    path: str
    # It has the files that all recipes share.
    edition: Edition
    # By GPU and by the words that select them.
    _launches: dict[tuple[str, str], Launch] = field(default_factory=dict, init=False, repr=False)
    _texts: dict[Placed, Prose] = field(default_factory=dict, init=False, repr=False)

    @property
    def address(self) -> str:
        return address_of(self.path)

    @property
    def url(self) -> str:
        return f"https://recipes.vllm.ai/{self.address}"

    @cached_property
    def recipe(self) -> YamlMap:
        return selections.read_mapping(self.source, self.path)

    @cached_property
    def site(self) -> selections.Site:
        # An earlier commit of the site's own repository has the shared files of its time.
        main = self.edition.cookbook.repository.lower()
        return selections.read_site(self.source if self.source.name == main else self.edition.main)

    def gpu(self, name: str) -> builder.Gpu:
        return self.site.gpu(self.edition.policy.vllm_gpu_ids.get(name, name))

    def commands(self, wanted: Wanted) -> list[DocumentedCommand]:
        built = list(islice(self._built(wanted), MAX_COMMANDS + 1))
        if len(built) > MAX_COMMANDS:
            raise Unreadable(f"`{self.path}` offers more than {MAX_COMMANDS:,} commands, the limit")
        noted = [
            replace(command, gpus=frozenset([name]))
            for name, prose in self._notes(wanted)
            for command in prose.commands
            if name in (command.gpus or [name])
        ]
        return [*built, *self._guide.commands, *noted, *self._routers()]

    def mentions(self, wanted: Wanted) -> list[Mention]:
        noted = (mention for _, prose in self._notes(wanted) for mention in prose.mentions)
        return [*self._guide.mentions, *noted]

    def checkpoints(self, model: str) -> list[str]:
        variants = schema.block(self.recipe, "variants")
        served = (builder.checkpoint(self.recipe, one)[0] for one in (*variants, "default"))
        return [*served, *(command.checkpoint for command in self._guide.commands)]

    def unknown(self, gpu: str) -> list[Placed]:
        return list(schema.unknown_keys(self.recipe, self.gpu(gpu).keys))

    @property
    def _guide(self) -> Prose:
        return self._prose(notes.markdown(self.recipe, "guide"))

    def _prose(self, text: Placed) -> Prose:
        if text not in self._texts:
            self._texts[text] = read_prose(*text, ENGINE, self.edition.policy)
        return self._texts[text]

    def _gpus(self, wanted: Wanted) -> list[str]:
        return list(self.edition.policy.gpus) if wanted.gpu is None else [wanted.gpu]

    def _notes(self, wanted: Wanted) -> Iterator[tuple[str, Prose]]:
        variants = selections.variants_serving(self.recipe, wanted.checkpoint)
        for name in self._gpus(wanted):
            for text in notes.notes_for(self.recipe, self.gpu(name), variants, wanted.multinode):
                yield name, self._prose(text)

    def _routers(self) -> Iterator[DocumentedCommand]:
        """A routing policy is the page's own only if the recipe overrides the shared one."""
        for name, definition in (self.site.strategies | self.site.stores).items():
            own = schema.block(self.recipe, "strategy_overrides", name, "router")
            if policy := own.get("policy") or schema.block(definition, "router").get("policy"):
                where = own.at("policy") if own else self.recipe.at("compatible_strategies")
                words = CommandWords(placed([ROUTER, "--policy", policy], where))
                launch = words.launch(ROUTER, "agg", where)
                yield DocumentedCommand(launch, "", frozenset(), name, shared="policy" not in own)

    def _built(self, wanted: Wanted) -> Iterator[DocumentedCommand]:
        recipe, site = self.recipe, self.site
        for variant in selections.variants_serving(recipe, wanted.checkpoint):
            for name in self._gpus(wanted):
                gpu = self.gpu(name)
                if not selections.runs_on(recipe, variant, gpu):
                    continue
                for layout in selections.layouts(recipe, site, variant, gpu):
                    spread = layout.nodes > 1 or layout.role != "agg"
                    if spread and not wanted.multinode:
                        continue
                    checkpoint, where = builder.checkpoint(recipe, variant, layout.task)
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

    def mentions(self, wanted: Wanted) -> list[Mention]:
        return self.prose.mentions

    def checkpoints(self, model: str) -> list[str]:
        return [command.checkpoint for command in self.prose.commands]

    def unknown(self, gpu: str) -> list[Placed]:
        return []
