"""An MDX page with the components that it imports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from reviewbot.cookbook.fences import read_example
from reviewbot.cookbook.hardware import gpus_named
from reviewbot.cookbook.model import DocumentedCommand, Mention, Placed, Wanted, same_checkpoint
from reviewbot.cookbook.prose import Prose, as_command, mentioned, read_prose, uncommented
from reviewbot.cookbook.sglang.agentx import Deployments, read_deployments
from reviewbot.cookbook.sglang.components import Component, Export, Shown, output_of, unread_keys
from reviewbot.errors import ServiceError, Unreadable
from reviewbot.evidence.sources import Source
from reviewbot.location import Location
from reviewbot.patterns import fits
from reviewbot.policy.cookbook import CookbookPolicy

ENGINE = "sglang"
AGENTX = "AgentX"
PLAYGROUND = "Playground"

_IMPORT = re.compile(r"""^\s*import\s*\{([^{}]*)\}\s*from\s*["'](/[^"']+)["']""", re.MULTILINE)
_ANY_IMPORT = re.compile(r"""^import\s([^"';]{1,500})\sfrom\s*["']""", re.MULTILINE)
_TAG = re.compile(r"<([A-Z]\w*)([^<>]*)>")
_CONFIG = re.compile(r"\bconfig=\{\s*(\w+)\s*\}")
_DATA = re.compile(r"\bdata=\{\s*\[?([\w\s,]+)\]?\s*\}")
_SETTING = re.compile(r"--\w|[A-Z][A-Z0-9_]+=")


class _Tag(NamedTuple):
    """A use of an imported component."""

    # As it is exported.
    name: str
    props: str
    where: Location
    # None when the import is not understood.
    component: Component | None


@dataclass(frozen=True)
class Knob:
    """Something that the Playground offers, and the GPUs on which it does not."""

    text: str
    excluded: tuple[str, ...]
    checkpoint: str = ""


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

    def commands(self, wanted: Wanted) -> list[DocumentedCommand]:
        generated = self._generated(wanted.checkpoint.rpartition("/")[2].lower(), wanted.gpu)
        agentic = (command for part in self._agentx for command in part.commands)
        return [*generated, *agentic, *self._routers(wanted), *self.prose.commands]

    def mentions(self, wanted: Wanted) -> list[Mention]:
        offered = (
            Mention(launch, gpus)
            for text, gpus, where in self._knobs(wanted)
            if _SETTING.match(text) and (launch := mentioned(text, where, ENGINE))
        )
        return [*self.prose.mentions, *offered]

    def checkpoints(self, model: str) -> list[str]:
        return [command.checkpoint for command in self.commands(Wanted(model, None, True))]

    def unknown(self, gpu: str) -> list[Placed]:
        silent = [
            (f"<{tag.name}>", tag.where)
            for tag in self._tags
            if not fits(tag.name, self.policy.inert_components) and not self._is_understood(tag)
        ]
        unread = (found for part in self._agentx for on, found in part.unknown if on in ("", gpu))
        return [*silent, *dict(unread).items(), *self._unread_keys()]

    def _unread_keys(self) -> Iterator[Placed]:
        for component in self._generators:
            if component.config and _is_deployment(component):
                question = f"{self._subject(component)} unread keys"
                keys = partial(unread_keys, self.source, component)
                for key in self.source.ledger.ask(question, keys, list[str]):
                    yield key, Location(component.paths[-1])

    @cached_property
    def _imports(self) -> dict[str, Export]:
        root = self.path.partition("/")[0]
        return {
            name.split()[-1]: (root + path, name.split()[0])
            for names, path in _IMPORT.findall(self._visible)
            for name in filter(str.strip, names.split(","))
        }

    @cached_property
    def _visible(self) -> str:
        return uncommented(self.text, keep_fences=False)

    @cached_property
    def _tags(self) -> list[_Tag]:
        text, tags = self._visible, []
        imported = re.findall(r"\w+", " ".join(_ANY_IMPORT.findall(text)))
        for found in _TAG.finditer(text):
            name, props = found.groups()
            where = Location(self.path, text.count("\n", 0, found.start()) + 1)
            if code := self._imports.get(name):
                config = self._imports.get("".join(_CONFIG.findall(props)[:1]))
                tags.append(_Tag(code[1], props, where, Component(code, config)))
            elif name in imported:
                tags.append(_Tag(name, props, where, None))
        return tags

    @cached_property
    def _generators(self) -> list[Component]:
        others = (AGENTX, *self.policy.inert_components)
        found = (tag.component for tag in self._tags if not fits(tag.name, others))
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def _agentx(self) -> list[Deployments]:
        exports = (self._data(tag) for tag in self._tags if tag.name == AGENTX)
        return [
            read_deployments(self.source.text(path) or "", path, name, self.policy)
            for path, name in filter(None, (export for each in exports for export in each))
        ]

    def _data(self, tag: _Tag) -> list[Export | None]:
        names = re.findall(r"\w+", "".join(_DATA.findall(tag.props)))
        return [self._imports.get(name) for name in names] or [None]

    def _is_understood(self, tag: _Tag) -> bool:
        if tag.name == AGENTX:
            return all(self._data(tag))
        component = tag.component
        return bool(component and (_is_deployment(component) or self._shown(component, "")))

    def _generated(self, name: str, gpu: str | None) -> Iterator[DocumentedCommand]:
        for component in self._generators:
            where = Location(component.paths[-1])
            for shown in self._shown(component, name):
                gpus = self._gpus(shown.hardware)
                if gpu is None or gpu in gpus or not gpus:
                    for server in read_example(shown.command, where, ENGINE, self.policy).servers:
                        yield as_command(server, ENGINE, gpus, shown.selection, False)

    def _gpus(self, hardware: str) -> frozenset[str]:
        return gpus_named(hardware, self.policy) or frozenset(hardware.split())

    def _shown(self, component: Component, name: str) -> list[Shown]:
        def naming_the_checkpoint() -> list[Shown]:
            try:
                shown = output_of(self.source, component).shown
            except Unreadable as error:
                if _is_deployment(component) or isinstance(error, ServiceError):
                    raise
                # It is then named as a construct that is not understood.
                return []
            if not shown and _is_deployment(component):
                raise Unreadable(f"`{component.paths[-1]}` showed no command for any selection")
            return [one for one in shown if name in one.command.lower()]

        question = f"{self._subject(component)} commands for {name}"
        return self.source.ledger.ask(question, naming_the_checkpoint, list[Shown])

    def _routers(self, wanted: Wanted) -> Iterator[DocumentedCommand]:
        for text, gpus, where in self._knobs(wanted) if wanted.multinode else ():
            for router in read_example(text, where, ENGINE, self.policy).servers:
                if router.args[0][0] != ENGINE:
                    yield as_command(router, ENGINE, gpus, "the Playground", False)

    def _knobs(self, wanted: Wanted) -> Iterator[tuple[str, frozenset[str], Location]]:
        configs = {t.component.config for t in self._tags if t.component and t.name == PLAYGROUND}
        for component in self._generators:
            if component.config and component.config in configs and _is_deployment(component):
                question = f"{self._subject(component)} playground"
                for knob in self.source.ledger.ask(
                    question, partial(self._offered, component), list[Knob]
                ):
                    gpus = frozenset(self.policy.gpus).difference(knob.excluded)
                    own = knob.checkpoint or wanted.checkpoint
                    if gpus and same_checkpoint(own, wanted.checkpoint):
                        yield knob.text, gpus, Location(component.paths[-1])

    def _offered(self, component: Component) -> list[Knob]:
        shown_on: dict[tuple[str, str], set[str]] = {}
        for offer in output_of(self.source, component).offers:
            name, _, value = offer.text.partition("=")
            adds = self.policy.playground_knobs.get(name)
            texts = [text.replace("{}", value) for text in adds] if adds else [offer.text]
            for text in texts:
                if _SETTING.match(text) or " " in text:
                    shown_on.setdefault((text, offer.checkpoint), set()).update(
                        self._gpus(offer.hardware)
                    )
        return [
            Knob(text, tuple(sorted(self.policy.gpus.keys() - gpus)), checkpoint)
            for (text, checkpoint), gpus in shown_on.items()
        ]

    def _subject(self, component: Component) -> str:
        exports = " ".join(":".join(e) for e in (component.code, component.config) if e)
        return f"source {self.source.name}@{self.source.commit} {exports}"


def _is_deployment(component: Component) -> bool:
    return "deployment" in component.code[1].lower()
