"""The commands and advice in a page's Markdown or MDX.

Fences are found line by line: MDX indents them inside components, where a Markdown parser would
see something else.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from reviewbot.cookbook.fences import assignments, read_example, simple_commands
from reviewbot.cookbook.hardware import gpus_named
from reviewbot.cookbook.model import CommandWords, DocumentedCommand, Mention, Placed
from reviewbot.launch.model import Launch, Role
from reviewbot.location import Location
from reviewbot.policy.cookbook import CookbookPolicy
from reviewbot.text import shortened

_FENCE = re.compile(r"\s*(?:> ?)*(`{3,}|~{3,})([^`]*)")
_HEADING = re.compile(r"\s*(#{1,6})\s+(.*)")
# MkDocs' tab is a section below every heading. MDX's encloses its own, up to its closing tag.
_TAB = re.compile(r"""\s*=== ["']([^"']*)""")
_TAB_LEVEL = 7
_PANEL = re.compile(r"""<(/?)(?:Tab|Accordion)\b(?:[^>]*?\btitle=["']([^"']*))?""")
_OPENS, _CLOSES = -1, -2
_COMMENT = re.compile(r"(?sm)(^[ \t]*```.*?^[ \t]*```)|\{/\*.*?\*/\}|<!--.*?-->")
_ITEM = re.compile(r"\s*(?:[-*+|]|\d+\.)\s")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z*`])")
_SPAN = re.compile(r"`([^`]+)`")
_AGAINST = re.compile(
    r"\b(?:drop|remove|omit|avoid|never|unset|instead of|rather than|(?:do|must|should) ?n[o']t)"
    r"\b[^,;:]{0,40}$",
    re.IGNORECASE,
)
_AGAINST_AFTERWARDS = re.compile(
    r"\W*(?:is|are) (?:not (?:yet )?(?:supported|recommended)|unsupported|incompatible|broken)"
)
_TRANSFER_ROLES: tuple[tuple[Role, str], ...] = (
    ("prefill", "kv_producer"),
    ("decode", "kv_consumer"),
)
_ROCM_VARIABLE = re.compile("ROCM|AITER")


@dataclass
class Prose:
    commands: list[DocumentedCommand] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)


@dataclass
class _Section:
    level: int
    title: str
    gpus: frozenset[str]
    # Set by a block that starts no server, for those that follow.
    exported: dict[str, Placed]


@dataclass(frozen=True)
class _Block:
    text: str
    line: int
    # That of a heading, or `_OPENS` or `_CLOSES` for a panel's tag.
    level: int = 0
    # What follows the opening fence; None for text.
    info: str | None = None


def read_prose(text: str, start: Location, engine: str, policy: CookbookPolicy) -> Prose:
    prose, sections, lead = Prose(), [_Section(0, "", frozenset(), {})], ""
    for block in _blocks(uncommented(text), start.line):
        where = Location(start.path, block.line)
        if block.level:
            sections, lead = _after(sections, block, policy), ""
        elif block.info is None:
            lead = block.text
            prose.mentions += _mentions(block.text, where, sections[-1].gpus, engine, policy)
        else:
            prose.commands += _examples(block, where, sections[-1], lead, engine, policy)
    return prose


def uncommented(text: str, keep_fences: bool = True) -> str:
    """What a reader is shown, on the same lines."""
    return _COMMENT.sub(lambda m: m[1] if m[1] and keep_fences else "\n" * m[0].count("\n"), text)


def as_command(
    words: CommandWords, engine: str, gpus: frozenset[str], selection: str, example: bool
) -> DocumentedCommand:
    program, where = words.args[0]
    if program != engine:
        return DocumentedCommand(
            words.launch(program, "agg", where), "", gpus, selection, False, example
        )
    args = [part for word, _ in words.args[2:] for part in _split_flag(word)]
    values = dict(pairwise(args))
    positional = args[0] if args and not args[0].startswith("-") else ""
    checkpoint = values.get("--model-path") or values.get("--model") or positional
    role = _role(values, args)
    spread = role != "agg" or values.get("--nnodes", "1") != "1"
    launch = words.launch(engine, role, where)
    return DocumentedCommand(launch, checkpoint, gpus, selection, spread, example)


def mentioned(text: str, where: Location, engine: str) -> Launch | None:
    """The flags and variables of a snippet such as `A=1 --flag value`, as if a server had them."""
    words = [word for words in simple_commands(text, where, {}) for word in words]
    first = next((n for n, (word, _) in enumerate(words) if word.startswith("--")), len(words))
    env = assignments(words[:first])
    if first == len(words) and not env:
        return None
    return CommandWords(words[first:], env).served_by(engine, where)


def _split_flag(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def _role(values: dict[str, str], args: list[str]) -> Role:
    for role, part in _TRANSFER_ROLES:
        if (
            values.get("--disaggregation-mode") == role
            or part in values.get("--kv-transfer-config", "")
            or f"--is-{role}-worker" in args
        ):
            return role
    return "agg"


def _after(sections: list[_Section], mark: _Block, policy: CookbookPolicy) -> list[_Section]:
    """The sections that are open after a heading or a panel's tag, the outermost first."""
    if mark.level == _CLOSES:
        panels = [index for index, one in enumerate(sections) if one.level == _OPENS]
        return sections[: panels[-1]] if panels else sections
    while 0 < mark.level <= sections[-1].level:
        sections = sections[:-1]
    outer, own = sections[-1], gpus_named(mark.text, policy)
    gpus = outer.gpus & own or own or outer.gpus
    return [*sections, _Section(mark.level, mark.text, gpus, outer.exported)]


def _blocks(text: str, first_line: int) -> Iterator[_Block]:
    """Headings, fences, and each paragraph, list item or table row."""
    lines = enumerate(text.split("\n"), first_line)
    paragraph: list[str] = []
    for number, line in lines:
        fence, heading, tab = _FENCE.fullmatch(line), _HEADING.match(line), _TAB.match(line)
        panels = _PANEL.findall(line)
        is_mark = fence or heading or tab or panels
        if paragraph and (is_mark or not line.strip() or _ITEM.match(line)):
            yield _Block("\n".join(paragraph), number - len(paragraph))
            paragraph = []
        if fence:
            body = []
            for _, inner in lines:
                if inner.strip().startswith(fence[1]):
                    break
                body.append(inner)
            yield _Block("\n".join(body), number + 1, info=fence[2])
        elif heading:
            yield _Block(heading[2], number, len(heading[1]))
        elif tab:
            yield _Block(tab[1], number, _TAB_LEVEL)
        elif panels:
            yield from (_Block(title, number, _OPENS) for end, title in panels if not end)
            yield _Block(line, number)
            yield from (_Block("", number, _CLOSES) for end, _ in panels if end)
        elif line.strip():
            paragraph.append(line)
    if paragraph:
        yield _Block("\n".join(paragraph), number + 1 - len(paragraph))


def _narrowed(gpus: frozenset[str], text: str, policy: CookbookPolicy) -> frozenset[str]:
    """Text under a heading may pick among its GPUs, but names others only to compare."""
    named = gpus_named(text, policy)
    return (gpus & named or gpus) if gpus else named


def _examples(
    block: _Block,
    where: Location,
    section: _Section,
    lead: str,
    engine: str,
    policy: CookbookPolicy,
) -> Iterator[DocumentedCommand]:
    example = read_example(block.text, where, engine, policy, section.exported)
    if not example.servers:
        section.exported = example.exported
    lines = block.text.split("\n")
    seen = 0
    for words in example.servers:
        before, seen = seen, words.args[0][1].line - block.line
        comments = " ".join(line for line in lines[before:seen] if line.lstrip().startswith("#"))
        gpus = section.gpus
        for hint in (f"{block.info} {comments}", lead):
            gpus = _narrowed(gpus, hint, policy)
        if not gpus and any(_ROCM_VARIABLE.search(name) for name in words.env):
            gpus = gpus_named("ROCm", policy)
        title = f'the example under "{shortened(section.title, 60)}"' if section.title else ""
        yield as_command(words, engine, gpus, title or "an example", example=True)


def _mentions(
    text: str, where: Location, gpus: frozenset[str], engine: str, policy: CookbookPolicy
) -> Iterator[Mention]:
    if "`" not in text:
        return
    about = _narrowed(gpus, text, policy)
    for sentence in _SENTENCE_END.split(text):
        own = gpus_named(sentence, policy) or about
        for span in _SPAN.finditer(sentence):
            line = where.line + text.count("\n", 0, text.find(sentence) + span.start())
            if launch := mentioned(span[1].replace("\n", " "), Location(where.path, line), engine):
                against = _AGAINST.search(sentence, max(0, span.start() - 60), span.start())
                against = against or _AGAINST_AFTERWARDS.match(sentence, span.end())
                yield Mention(launch, own, advised_against=bool(against))
