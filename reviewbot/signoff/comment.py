"""Recognising a sign-off comment, and reading its items, details and links."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile
from textwrap import dedent

from reviewbot.errors import Unreadable
from reviewbot.markup import Line, first_struck, tidied, urls_in, visible_lines, without_urls
from reviewbot.signoff.quotes import with_quotes_marked

OPENING = "As a PR reviewer and CODEOWNER"
# GitHub allows a comment 65,536 characters, and upstream's checklist has about 20 items.
MAX_SIGNOFF_CHARACTERS = 262_144
MAX_ITEMS = 200

_VERDICT_MARKER = "<!-- codeowner-signoff-verify"
_OPENING = re.compile(r"as\s+a\s+pr\s+reviewer\s+and\s+[*_]{0,2}code\s?owner", re.I)
# What may stand before the opening phrase on its line: markup, a greeting or a whole sentence.
_BEFORE_OPENING = re.compile(r"(?:\A|[.!,>]|[^\x00-\x7f]:?|@[\w-]{1,39})\Z")
_BOX = re.compile(
    r"(?:(?:[-*+•·–—]|\d{1,3}[.)])\s*+){0,4}(?P<struck>~~?)?"
    r"(?:\\?\[\s*+(?P<mark>[xv×✓✔√✅☑*]?|-|n/?a)\s*+\\?\](?!\((?:https?:|[#./]))"
    r"|(?P<symbol>[✓✔✅☑☒☐⬜]|:white_check_mark:|:heavy_check_mark:))\s*",
    re.I,
)
_UNTICKED = frozenset({"", "-", "n/a", "na", "☐", "⬜"})
DETAILS_HEADING = re.compile(
    r"(?:<\w+>|[#*_\s])*+additional\s+details?(?:\s+section)?(?:</\w+>|[*_\s])*+"
    r"(?:[:#][*_#\s]*+|\Z|(?=[(/]|[^\x00-\x7f]))",
    re.I,
)
SIGNATURE = re.compile(r"[*_\s]*+signed(?:[ -]off)?(?:[ -]by)?[*_\s]*+:", re.I)
PLACEHOLDER = re.compile(r"insert any additional info here[.:]?\s*", re.I)
_FOLD = re.compile(r"</?details(?: open)?>|<summary>[^<]*</summary>|</?summary>", re.I)
_BREAK = re.compile(r"#{1,6}\s|[-*_=]{3,}\Z")
_EXCEPTION = re.compile(r"[-*+•#_`\d.)\s]*+exception\b", re.I)


@dataclass(frozen=True)
class Item:
    """A checkbox, with its wrapped lines and whatever the signer wrote under it."""

    text: str
    ticked: bool
    line: int
    # Below the heading of the details, where a box is more often a task of the signer's own.
    in_details: bool = False


@dataclass(frozen=True)
class Signoff:
    items: tuple[Item, ...]
    # Without the placeholder and the signature.
    details: str
    # In order of appearance, each once.
    links: tuple[str, ...]
    # What follows `Signed:`.
    signature: str = ""


def is_signoff(body: str, author: str | None = None) -> bool:
    """Whether a comment's author opens a checklist in their own voice and ticks any of it.

    A fenced form with words after it is theirs only if it is signed by `author`, where given.
    """
    if body.lstrip().startswith(_VERDICT_MARKER):
        return False
    lines = _own_lines(body)
    opening = _opening(lines)
    if opening is None or not any(item.ticked for item, _ in _items(lines[opening:])):
        return False
    signers = re.findall(r"[\w-]+", _signature(lines).lower())
    return author is None or author.lower() in signers or not _may_be_shown_only(body)


def is_quoted_form(body: str) -> bool:
    """Whether a comment that is no sign-off would be one without its marks of quotation."""
    unquoted = re.sub(r"(?im)^[ \t]*+(?:>[ \t]?)++|</?blockquote>", "", tidied(body))
    return not is_signoff(body) and is_signoff(unquoted)


def parse_signoff(body: str, template_links: Collection[str] = ()) -> Signoff:
    """Read a sign-off. `template_links` are no evidence where they merely stand in an item."""
    # Tidying can spell one character out as many.
    if len(body) > MAX_SIGNOFF_CHARACTERS or len(tidied(body)) > MAX_SIGNOFF_CHARACTERS:
        limit = f"the limit of {MAX_SIGNOFF_CHARACTERS:,} characters"
        raise Unreadable(f"the sign-off is longer than {limit}")
    lines = _own_lines(body)
    opening = _opening(lines) or 0
    # A quotation above the opening is what the signer replies to.
    lines = [line for line in lines[:opening] if line.kind != "quote"] + lines[opening:]
    items = _items(lines)
    if len(items) > MAX_ITEMS:
        raise Unreadable(f"the sign-off has more than the limit of {MAX_ITEMS} checkboxes")
    details = _details(lines, after=items[-1][1] if items else 0)
    own = set(urls_in(details))
    urls = (url for line in lines for url in urls_in(line.text))
    links = dict.fromkeys(url for url in urls if url in own or url not in template_links)
    return Signoff(tuple(item for item, _ in items), details, tuple(links), _signature(lines))


def _own_lines(body: str) -> list[Line]:
    """The visible lines. A template that is pasted first, together with its fence, is prose."""
    lines = list(visible_lines(body))
    marked = list(with_quotes_marked(lines))
    if (opening := _opening(marked)) is not None:
        # Below their own opening, signers use `<blockquote>` to indent.
        return marked[:opening] + lines[opening:]
    fenced = list(takewhile(_is_fenced_or_blank, marked))
    inner = "\n".join("" if n.kind == "fence" else " " * n.indent + n.text for n in fenced)
    return [*with_quotes_marked(visible_lines(inner)), *marked[len(fenced) :]] if fenced else marked


def _is_fenced_or_blank(line: Line) -> bool:
    return line.kind in ("code", "fence") or not line.text


def _may_be_shown_only(body: str) -> bool:
    """Whether the form is in a fence with words after it, as one that is being discussed is."""
    lines = list(with_quotes_marked(visible_lines(body)))
    return _opening(lines) is None and not all(map(_is_fenced_or_blank, lines))


def _signature(lines: Sequence[Line]) -> str:
    """The first one, which is the form's own."""
    labels = (SIGNATURE.match(line.text) for line in lines)
    return next((label.string[label.end() :].strip("*_`@ ") for label in labels if label), "")


def _opening(lines: Sequence[Line]) -> int | None:
    for index, line in enumerate(lines):
        if line.kind == "prose" and (found := _OPENING.search(line.text)):
            before = line.text[: found.start()].rstrip("#*_- \t")
            if _BEFORE_OPENING.search(before[-50:]) and not before.endswith("<code>"):
                return index
    return None


def _items(lines: Sequence[Line]) -> list[tuple[Item, int]]:
    """Each item, with the number of its last line."""
    blocks: list[list[Line]] = []
    growing = False
    for line in lines:
        text = _FOLD.sub("", line.text).strip()
        if line.kind == "prose" and _BOX.match(text):
            blocks.append([line._replace(text=text)])
            growing = True
        elif growing and line.text:
            growing = _continues(blocks[-1], line)
            if growing:
                blocks[-1].append(line)
    headings = (n.number for n in lines if n.kind == "prose" and DETAILS_HEADING.match(n.text))
    heading = next(headings, None)
    return [(_item(block, heading), block[-1].number) for block in blocks]


def _continues(block: Sequence[Line], line: Line) -> bool:
    if any(ending.match(line.text) for ending in (DETAILS_HEADING, SIGNATURE, _FOLD, _BREAK)):
        return False
    if _EXCEPTION.match(line.text):
        return False
    adjacent = line.number == block[-1].number + 1
    return line.indent > block[0].indent or (adjacent and line.kind == "prose")


def _item(block: Sequence[Line], heading: int | None) -> Item:
    first, *rest = block
    box = _BOX.match(first.text)
    assert box
    mark = (box["symbol"] or box["mark"]).lower()
    words = [first.text[box.end() :], *(line.text for line in rest if line.kind != "fence")]
    text = " ".join(words).strip()
    # To strike a later sentence, such as the request for a link, takes nothing back.
    statement = without_urls(text)
    struck = 0 if box["struck"] else first_struck(statement)
    is_struck = struck is not None and ". " not in statement[:struck]
    if is_struck or mark in ("n/a", "na"):
        text += " (N/A)"
    in_details = heading is not None and first.number > heading
    return Item(text, mark not in _UNTICKED and not is_struck, first.number, in_details)


def _details(lines: Sequence[Line], after: int) -> str:
    """What follows the details heading; where that was deleted, what follows line `after`."""
    section = [line for line in lines if line.number > after]
    for index, line in enumerate(lines):
        if line.kind == "prose" and (heading := DETAILS_HEADING.match(line.text)):
            section = [line._replace(text=line.text[heading.end() :]), *lines[index + 1 :]]
            break
    kept = []
    for line in section:
        text = PLACEHOLDER.sub("", _FOLD.sub("", line.text))
        if not line.text or (text.strip("-*+• ") and not SIGNATURE.match(text)):
            kept.append((" " * line.indent + text).rstrip())
    return dedent("\n".join(kept)).strip("\n")
