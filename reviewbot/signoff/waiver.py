"""Reading and starting a waiver.

Waivers are free-form Markdown, in any language, and a maintainer reads each one. So a statement is
lacking only where its place is left unfilled, or where the waiver has no words that could make it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

from reviewbot.markup import Line, tidied, urls_in, visible_lines, without_urls
from reviewbot.signoff.passages import MIN_STATEMENT_WORDS, Passage, words_in
from reviewbot.signoff.wording import NOT, Wording

MAX_WAIVER_CHARACTERS = 200_000
# With this many words, one sentence may make two statements.
_LONG_SENTENCE_WORDS = 16

WHAT = "what is patched"
WHY = "why the unmodified image cannot run the benchmark"
LINK = "a link to the upstream pull request or issue"
REMOVAL = "a removal plan"
# Sections that make no statement of the four, and the lines above the first section.
_SCOPE, _OTHER, _PREAMBLE = "scope", "other", "preamble"

# In the order in which a heading is tried: "Why we patch" is not about what is patched.
_HEADINGS = {
    WHY: re.compile(r"\bwhy\b|reason|rationale|justif|motivation|necess|\bproblem"),
    REMOVAL: re.compile(r"remov|retire|sunset|\bexit\b|expir|clean.?up|phase.?out|roll.?back"),
    LINK: re.compile(r"upstream|\blinks?\b|tracking|references"),
    _SCOPE: re.compile(r"\bscope|\bconfig"),
    WHAT: re.compile(r"\bwhat\b|\bpatch|\bchange|\bmodif"),
}
# These find a statement that stands under the heading of another.
_SENTENCES = {
    WHY: re.compile(
        r"\b(cannot|can ?not|can't|unable|because|without|lacks?|predates|does not|doesn't)\b"
        r"|\b(crash|fail|hang|stall|broken|deadlock|out of memory)"
    ),
    REMOVAL: re.compile(
        r"^(?=.*\b(remov|delet|drop|retir|revert|go(es)? away))"
        r"(?=.*\b(once|when|after|until|as soon as|next|by \d))"
    ),
}
_HEADING = re.compile(r"(#{1,6})\s*(.*)")
_LABEL = re.compile(
    r"(?:(?:[-*+]|\d{1,2}[.)])\s+)?"
    r"(?:[*_]{2}([^*_]{1,90})[*_]{2}\s*[:.–—-]?|\|([^|]{1,90})\|"
    r"|([A-Z][\w /-]{1,70})[:?](?!//))(.*)"
)
_LABEL_LEVEL = 7
_UNFINISHED = re.compile(
    r"\W*(?:(?i:todo|tbd|tba|fixme|to be (decided|determined))\b|<[^<>/]*>\W*$|\[[^\[\]]*\]\W*$)"
)
_UPSTREAM = re.compile(
    r"/(?:pulls?|issues|merge_requests)/\d|/commits?/[0-9a-f]{7}|/show_bug\.cgi\?id=\d"
)
_SHORT_LINK = re.compile(r"(?<![\w/.-])([\w.-]{1,39}/[\w.-]{1,100})#\d")
_PATH = re.compile(r"[\w./+*-]+", re.ASCII)
_FILE_NAME = re.compile(r"\w\.[a-z]{1,5}\b", re.ASCII)
_SENTENCE_END = re.compile(r"[.;!?](?![\w/])|[.;!?](?=[^\x00-\x7f])|\n\n|\n(?=[-*+|] )")


@dataclass(frozen=True)
class Waiver:
    path: str
    # The statements that it lacks or leaves unfinished.
    missing: tuple[str, ...]
    # Those that it may make, and the sentences that would have to make them.
    untold: tuple[str, ...]
    spare: str
    text: str

    def names(self, path: str) -> bool:
        """Whether it names this file: by its path, by an end of that, or by a folder's pattern."""
        endings, words = self._spellings(path)
        patterns = [
            word for word in words if word.count("*") == 1 and "/" in word.partition("*")[0]
        ]
        return _is_among(endings, words) or any(
            fnmatchcase(ending, pattern) and ending.count("/") == pattern.count("/")
            for pattern in patterns
            for ending in endings
        )

    def names_folder(self, path: str) -> bool:
        """A plain word such as "patches" names none."""
        endings, words = self._spellings(path)
        return _is_among(endings, [word.rstrip("/") for word in words if not word.isalpha()])

    def _spellings(self, path: str) -> tuple[list[str], list[str]]:
        """The ends of `path`, longest first, and the waiver's words, spelled alike."""
        text, parts = self.text, tidied(path).strip("/").split("/")
        for index, part in enumerate(parts):
            if part and not _PATH.fullmatch(part):
                parts[index] = f"+{part.encode().hex()}"
                text = text.replace(part, parts[index])
        return ["/".join(parts[start:]) for start in range(len(parts))], _paths_in(text)


@lru_cache(maxsize=64)
def _paths_in(text: str) -> list[str]:
    """Asked again for each change of each point."""
    words = (re.sub(r"^(\.*+/)+", "", word).rstrip(".") for word in _PATH.findall(text))
    return list(dict.fromkeys(words))


def _is_among(endings: Sequence[str], words: Sequence[str]) -> bool:
    return any(word in endings or word.endswith(f"/{endings[0]}") for word in words)


def parse_waiver(path: str, text: str, own_repositories: Collection[str]) -> Waiver:
    lines = list(visible_lines(text[:MAX_WAIVER_CHARACTERS]))
    whole = "\n".join(line.text for line in lines)
    sections: dict[str, list[str]] = {}
    for topics, line in _by_topic(list(_by_column(lines))):
        for topic in topics or [_OTHER]:
            sections.setdefault(topic, []).append(line)
    unfilled = {t for t in (WHAT, WHY, REMOVAL) if t in sections and not _is_filled(sections[t], t)}
    if not _links_upstream(whole, own_repositories):
        unfilled.add(LINK)
    untold, spare = _unplaced(sections)
    room = sum(1 + (len(words_in(one)) >= _LONG_SENTENCE_WORDS) for one in spare)
    lacking = unfilled | set(untold if room < len(untold) else ())
    missing = tuple(topic for topic in (WHAT, WHY, LINK, REMOVAL) if topic in lacking)
    if len(text) > MAX_WAIVER_CHARACTERS:
        missing = (f"an end within the limit of {MAX_WAIVER_CHARACTERS:,} characters",)
    names = unquote(whole).replace("\\", "").replace("**", "")
    return Waiver(path, missing, untold, ". ".join(spare), names)


def waiver_template() -> str:
    return Path(__file__).with_name("waiver.md").read_text(encoding="utf-8")


def started_waiver(number: int | None, configs: Sequence[str], patches: Sequence[str]) -> str:
    """The template with what is known filled in. The rest is left as `TODO`."""
    text = waiver_template().replace(
        " for pull request <number>", f" for pull request {number}" if number else ""
    )
    for blank, items in (("- <config>", configs), ("- <file, and what it changes>", patches)):
        text = text.replace(blank, "\n".join(f"- {item}" for item in items))
    return text


def _by_column(lines: Sequence[Line]) -> Iterator[Line]:
    """A table with a column for each statement, as headings with their cells below them."""
    for is_table, group in groupby(lines, lambda line: line.text.startswith("|")):
        head, *rows = block = list(group)
        titles = head.text.strip("|").split("|")
        is_headed = is_table and rows and not rows[0].text.strip("-:| ")
        if not (is_headed and {WHY, REMOVAL} <= {t for one in titles for t in _announced(one)}):
            yield from block
            continue
        cells = (row.text.strip("|").split("|") for row in rows[1:])
        for title, *column in zip(titles, *cells, strict=False):
            yield from (head._replace(text=text.strip()) for text in (f"## {title}", *column))


def _by_topic(lines: Sequence[Line]) -> Iterator[tuple[Sequence[str], str]]:
    """Each line's text, with what its heading or label announces. The title announces nothing."""
    topics, depth, seen = [_PREAMBLE], 0, set[str]()
    for index, line in enumerate(lines):
        level, title, rest = _announcement(line, lines[index + 1 : index + 2])
        is_title = depth == 0 and level and (level == 1 or "waiver" in title.lower())
        announced = [topic for topic in _announced(title) if topic not in seen]
        is_free = topics in ([], [_PREAMBLE])
        if is_title and not (announced and "waiver" not in title.lower()):
            yield topics, rest
        elif level and (is_free or level <= depth) and (announced or level < _LABEL_LEVEL):
            topics, depth = announced, level
            yield topics, rest
        elif level and depth == _LABEL_LEVEL and line.text.lstrip("-+ ").startswith(("**", "|")):
            topics = []
            yield topics, rest
        elif inner := [topic for topic in announced if topic in (WHY, REMOVAL)]:
            # Announced inside another statement, as in `**Removal plan:** ...` under a summary.
            if not rest.strip():
                topics, depth = inner, level
            yield inner, rest
        else:
            yield topics, rest if is_free and level else line.text
        # A second heading with "patch" in it is about something else, such as the patch's end.
        seen.update(set(topics) & {WHAT})


def _announced(title: str) -> Iterator[str]:
    for part in re.split(r" and |[&,]", title.lower()):
        yield from [topic for topic, words in _HEADINGS.items() if words.search(part)][:1]


def _announcement(line: Line, following: Sequence[Line]) -> tuple[int, str, str]:
    """The level of a heading or label (0 for neither), its words, and the rest of the line."""
    if line.kind == "prose":
        if heading := _HEADING.fullmatch(line.text):
            return len(heading[1]), heading[2], ""
        if line.text and any(re.fullmatch(r"={3,}|-{3,}", below.text) for below in following):
            return 2, line.text, ""
        if label := _LABEL.fullmatch(line.text):
            return _LABEL_LEVEL, label[1] or label[2] or label[3], label[4]
    return 0, "", line.text


def _is_filled(lines: Sequence[str], topic: str) -> bool:
    """Under its own heading, "It hangs" or an error message makes a statement."""
    text = " ".join(line for line in lines if not _UNFINISHED.match(line))
    if topic == WHAT and _FILE_NAME.search(text):
        return True
    said = Passage(text.replace("`", " ")).said
    count = len(said) + bool(re.search(r"\d", without_urls(text)))
    # "None yet" does not.
    return count >= MIN_STATEMENT_WORDS - (NOT not in Wording(" ".join(said)).tokens)


def _unplaced(sections: dict[str, list[str]]) -> tuple[tuple[str, ...], list[str]]:
    """The statements that nothing announces, and the sentences that are free to make them."""
    sentences = {topic: _sentences(lines) for topic, lines in sections.items()}
    # Above announced statements stands an introduction, and a link needs no prose of its own.
    is_organised = len(sections.keys() & {WHAT, WHY, REMOVAL}) > 1
    free = [_OTHER, LINK] if is_organised else [_PREAMBLE, _OTHER, LINK, _SCOPE, WHAT, WHY, REMOVAL]
    spare = list(dict.fromkeys(one for topic in free for one in sentences.get(topic, ())))
    # An announced statement takes the first sentence of its section, and what is patched the
    # first that names a file.
    taken = [one for topic in (WHAT, WHY, REMOVAL) for one in sentences.get(topic, ())[:1]]
    if WHAT not in sections:
        taken += [one for one in spare if _FILE_NAME.search(without_urls(one))][:1]
    untold = []
    for topic, words in _SENTENCES.items():
        if topic not in sections:
            found = (
                one for each in sentences.values() for one in each if words.search(one.lower())
            )
            if sentence := next(found, None):
                taken.append(sentence)
            else:
                untold.append(topic)
    is_long = {one for one in taken if len(words_in(one)) >= _LONG_SENTENCE_WORDS}
    return tuple(untold), [one for one in spare if one not in taken or one in is_long]


def _sentences(lines: Sequence[str]) -> list[str]:
    text = "\n".join(line for line in lines if not _UNFINISHED.match(line))
    sentences = (" ".join(one.split()) for one in _SENTENCE_END.split(text))
    return [one for one in sentences if len(Passage(one).said) >= MIN_STATEMENT_WORDS]


def _links_upstream(text: str, own_repositories: Collection[str]) -> bool:
    urls = urls_in(re.sub(r"(?<![\w/.])github\.com/", r"https://\g<0>", text))
    links = [*filter(_UPSTREAM.search, urls), *_SHORT_LINK.findall(text)]
    own = [f"/{name.lower()}/" for name in own_repositories]
    return any(not any(name in f"/{link.lower()}/" for name in own) for link in links)
