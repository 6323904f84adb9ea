"""An MDX page with the components that it imports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from reviewbot.cookbook.fences import read_example
from reviewbot.cookbook.hardware import gpus_named
from reviewbot.cookbook.model import DocumentedCommand, Mention, Placed, Wanted
from reviewbot.cookbook.prose import Prose, as_command, mentioned, read_prose
from reviewbot.cookbook.sglang.components import Component, Offer, Shown, output_of
from reviewbot.errors import Unreadable
from reviewbot.evidence.sources import Source
from reviewbot.location import Location
from reviewbot.policy.cookbook import CookbookPolicy

ENGINE = "sglang"

_IMPORT = re.compile(r"""^\s*import\s*\{([^{}]*)\}\s*from\s*["'](/[^"']+)["']""", re.MULTILINE)
_TAG = re.compile(r"<([A-Z]\w*)([^<>]*)>")
_CONFIG = re.compile(r"\bconfig=\{\s*(\w+)\s*\}")
_SETTING = re.compile(r"--\w|[A-Z][A-Z0-9_]+=")


@dataclass(frozen=True, eq=False)
class MdxPage:
    source: Source
    path: str
    policy: CookbookPolicy

    @property
    def address(self) -> str:
        return self.path.partition("/cookbook/")[2].removesuffix(".mdx")

    @property
    def url(self) -> str:
        return f"https://docs.sglang.io/cookbook/{self.address}"

    @cached_property
    def text(self) -> str:
        return self.source.text(self.path) or ""

    @cached_property
    def prose(self) -> Prose:
        return read_prose(self.text, Location(self.path, 1), ENGINE, self.policy)

    @cached_property
    def components(self) -> list[Component]:
        """Not the Playground: it offers knobs rather than recipes, and is read from the config."""
        root = self.path.partition("/")[0]
        imported = {
            name.split()[-1]: (root + path, name.split()[0])
            for names, path in _IMPORT.findall(self.text)
            for name in filter(str.strip, names.split(","))
        }
        return [
            Component(imported[tag], imported.get("".join(_CONFIG.findall(props)[:1])))
            for tag, props in dict.fromkeys(_TAG.findall(self.text))
            if tag in imported and not re.search("Playground|Calculator", tag)
        ]

    def commands(self, wanted: Wanted) -> list[DocumentedCommand]:
        name = wanted.checkpoint.rpartition("/")[2].lower()
        generated = []
        for component in self.components:
            where = Location(component.paths[-1])
            for shown in self._shown(component, name):
                gpus = gpus_named(shown.hardware, self.policy) or frozenset(shown.hardware.split())
                if wanted.gpu is None or wanted.gpu in gpus or not gpus:
                    servers = read_example(shown.command, where, ENGINE).servers
                    generated += [
                        as_command(s, ENGINE, gpus, shown.selection, False) for s in servers
                    ]
        return [*generated, *self.prose.commands]

    def mentions(self) -> list[Mention]:
        return [*self.prose.mentions, *(m for c in self.components for m in self._playground(c))]

    def unknown_keys(self) -> list[Placed]:
        return []

    def _shown(self, component: Component, name: str) -> list[Shown]:
        def naming_the_checkpoint() -> list[Shown]:
            shown = output_of(self.source, component).shown
            if not shown and "deployment" in component.code[1].lower():
                raise Unreadable(f"`{component.paths[-1]}` showed no command for any selection")
            return [one for one in shown if name in one.command.lower()]

        question = f"{self._subject(component)} commands for {name}"
        return self.source.ledger.ask(question, naming_the_checkpoint, list[Shown])

    def _playground(self, component: Component) -> Iterator[Mention]:
        knobs = self.policy.playground_knobs
        offers: list[Offer] = self.source.ledger.ask(
            f"{self._subject(component)} playground",
            lambda: [
                Offer(text, offer.excluded)
                for offer in output_of(self.source, component).offers
                for text in knobs.get(offer.text, [offer.text])
                if _SETTING.match(text)
            ],
            list[Offer],
        )
        for offer in offers:
            if launch := mentioned(offer.text, Location(component.paths[-1]), ENGINE):
                yield Mention(launch, except_gpus=frozenset(offer.excluded))

    def _subject(self, component: Component) -> str:
        exports = " ".join(":".join(e) for e in (component.code, component.config) if e)
        return f"source {self.source.name}@{self.source.commit} {exports}"
