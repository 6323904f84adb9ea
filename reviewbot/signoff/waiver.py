"""Reading and starting a waiver.

Waivers are free-form Markdown. A statement is looked for under a heading or label that announces
it, and failing that among the sentences that belong to no other statement.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewbot.markup import Line, urls_in, visible_lines, without_urls

MAX_WAIVER_CHARACTERS = 200_000
MIN_STATEMENT_WORDS = 3

WHAT = "what is patched"
WHY = "why the unmodified image cannot run the benchmark"
LINK = "a link to the upstream pull request or issue"
REMOVAL = "a removal plan"

# In the order in which a heading is tried: "Why we patch" is not about what is patched.
_HEADINGS = {
    WHY: re.compile(r"\bwhy\b|reason|rationale|justif|motivation|necess|\bproblem"),
    REMOVAL: re.compile(r"remov|retire|sunset|\bexit\b|expir|clean.?up|phase.?out|roll.?back"),
    LINK: re.compile(r"upstream|\blinks?\b|tracking|references"),
    WHAT: re.compile(r"\bwhat\b|scope|patch|change|modif"),
}
_SENTENCES = {
    WHAT: re.compile(r"patch|edit|appl[iy]|rewrit|overwrit|replac|install|rebuil|modif"),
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
    r"\W*(?:(?i:todo|tbd|tba|fixme|to be (decided|determined))\b|<[^<>/]*>\W*$)"
)
_UPSTREAM = re.compile(r"/(pulls?|issues|commits?|merge_requests)/\w|/show_bug\.cgi")
_SHORT_LINK = re.compile(r"(?<![\w/.-])([\w.-]{1,39}/[\w.-]{1,100})#\d")
_FILE = re.compile(r"[\w./+-]+")


@dataclass(frozen=True)
class Waiver:
    path: str
    # The statements that it lacks or leaves unfinished.
    missing: tuple[str, ...]
    words: frozenset[str]

    def names(self, path: str) -> bool:
        """Whether it names this file, by its path or by an end of that path."""
        parts = path.split("/")
        endings = {"/".join(parts[start:]) for start in range(len(parts))}
        return any(word in endings or word.endswith(f"/{path}") for word in self.words)


def parse_waiver(path: str, text: str, own_repositories: Collection[str]) -> Waiver:
    lines = list(visible_lines(text[:MAX_WAIVER_CHARACTERS]))
    sections: dict[str | None, list[str]] = {}
    for topic, line in _by_topic(lines):
        sections.setdefault(topic, []).append(line)
    whole = "\n".join(line.text for line in lines)
    stated = {topic: _is_stated(topic, sections) for topic in _SENTENCES}
    stated[LINK] = _links_upstream(whole, own_repositories)
    missing = tuple(topic for topic in (WHAT, WHY, LINK, REMOVAL) if not stated[topic])
    if len(text) > MAX_WAIVER_CHARACTERS:
        missing = (f"an end within the limit of {MAX_WAIVER_CHARACTERS:,} characters",)
    words = (re.sub(r"^(\.*/)+|\.+$", "", word) for word in _FILE.findall(whole.replace("\\", "")))
    return Waiver(path, missing, frozenset(words))


def waiver_template() -> str:
    return Path(__file__).with_name("waiver.md").read_text(encoding="utf-8")


def started_waiver(number: int, configs: Sequence[str], patches: Sequence[str]) -> str:
    """The template with what is known filled in. The rest is left as `TODO`."""
    text = waiver_template().replace("<number>", str(number))
    for blank, items in (("- <config>", configs), ("- <file, and what it changes>", patches)):
        text = text.replace(blank, "\n".join(f"- {item}" for item in items))
    return text


def _by_topic(lines: Sequence[Line]) -> Iterator[tuple[str | None, str]]:
    """Each line's text, with the statement that it stands under. The title announces none."""
    topic: str | None = None
    depth = 0
    for index, line in enumerate(lines):
        level, title, rest = _announcement(line, lines[index + 1 : index + 2])
        is_title = level and "waiver" in title.lower() and not topic
        found = (name for name, words in _HEADINGS.items() if words.search(title.lower()))
        announced = None if is_title else next(found, None)
        if level and (not topic or level <= depth) and (announced or level < _LABEL_LEVEL):
            topic, depth = announced, level
            yield topic, rest
        elif announced in (WHY, REMOVAL) and announced != topic:
            # Announced inside another statement, as in `**Removal plan:** ...` under a summary.
            if rest.strip():
                yield announced, rest
            else:
                topic, depth = announced, level
                yield topic, rest
        else:
            yield topic, line.text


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


def _is_stated(topic: str, sections: dict[str | None, list[str]]) -> bool:
    if topic in sections:
        lines = sections[topic]
        words = re.findall(r"[a-zA-Z]{2,}|[^\W\x00-\x7f]", without_urls(" ".join(lines)))
        return len(words) >= MIN_STATEMENT_WORDS and not any(map(_UNFINISHED.match, lines))
    prose = " ".join(line for line in sections.get(None, ()) if not _UNFINISHED.match(line))
    sentences = re.split(r"(?<=[.!?])\s", prose.lower())
    return any(_SENTENCES[topic].search(sentence) for sentence in sentences)


def _links_upstream(text: str, own_repositories: Collection[str]) -> bool:
    links = [*filter(_UPSTREAM.search, urls_in(text)), *_SHORT_LINK.findall(text)]
    own = [f"/{name.lower()}/" for name in own_repositories]
    return any(not any(name in f"/{link.lower()}/" for name in own) for link in links)
