"""Reading one row of the support matrix."""

import re
from dataclasses import dataclass, field, replace

from reviewbot.benchmarks.models.model import Deprecation, Puzzle, Quote, Selector
from reviewbot.benchmarks.models.page import Row
from reviewbot.benchmarks.models.phrases import (
    Vocabulary,
    date_in,
    first_day,
    pieces,
    split_notes,
)
from reviewbot.errors import BrokenFile

# Upstream's rows have up to three.
MAX_PREFIXES = 100

_ENTRIES = r"[;,](?! (?:per|see|as|including) )|(?<=.) [—–] "
_NOTHING = re.compile(r"(?:none|n/a|[—–-]|)\Z", re.I)
_ONLY = re.compile(r"\bonly\b|\blimited to\b", re.I)
_ENDING = re.compile(r"\b(?:until|through|last day|retired|removed|deprecated|ended)\b", re.I)
_REFERENCE = re.compile(r"(?:\A|, )(?:per|see|as explained|including) .*|,? ?#\d+", re.I)
_SPARES_PLAIN = re.compile(r"still runs|remains? eligible|may be disabled|-only pending", re.I)
_HISTORY = re.compile(r"\Athe earlier\b|\bwere retired\b|\bnot required\b|\Anever run\Z", re.I)
_DESCRIPTION = re.compile(r"golden al curve\b|added\b|[\w -]*\b(?:policy|validation pending)\Z")
_RESTRICTION = re.compile(r"\b(?:not?|never|except|exclud\w+|unless|without|paused|must)\b", re.I)


def prefixes_of(row: Row) -> frozenset[str]:
    """The listed prefixes. `Kimi-K2.5/2.6`, listed as `kimik2.5`, also stands for `kimik2.6`."""
    listed = set(re.findall(r"\w[\w.-]*", (row.cell("prefix") or "").lower()))
    series = re.search(r"(?<![\d.])[\d.]++(?:/[\d.]++)+", row.cell("model") or "")
    first, *later = series[0].split("/") if series else [""]
    stems = [prefix.removesuffix(first) for prefix in listed if prefix.endswith(first)]
    if len(listed) + len(stems) * len(later) > MAX_PREFIXES:
        raise BrokenFile(
            f"a row has more than the limit of {MAX_PREFIXES} prefixes", row.quote.where
        )
    return frozenset(listed | {stem + version for stem in stems for version in later})


@dataclass
class RowReader:
    words: Vocabulary
    model: Selector
    quote: Quote
    active: set[str] = field(default_factory=set)
    deprecations: list[Deprecation] = field(default_factory=list)
    puzzles: list[Puzzle] = field(default_factory=list)
    # What the row allows in so many words, though a rule elsewhere on the page deprecates it.
    exemptions: list[Selector] = field(default_factory=list)
    spares_plain: bool = False
    retired: bool = False

    def read_active(self, cell: str) -> None:
        """`A (note), B; fp8 only`, or `B200 only: A, B`, or `None (retired 2026-07-18)`."""
        scope, colon, rest = cell.partition(" only:")
        narrowed = None
        if colon and "(" not in scope:
            narrowed, cell = self._qualifier(f"{scope} only", self.model), rest
        for entry in pieces(cell, _ENTRIES) or [""]:
            head, notes = split_notes(entry)
            named, unknown = self.words.select(head)
            subject = replace(self.model, scenarios=named.scenarios)
            self.active |= named.scenarios
            if _NOTHING.match(head):
                self.retired = True
                self._deprecate(self.model, " ".join(notes))
                continue
            if unknown or named != Selector(scenarios=named.scenarios) or _ENDING.search(head):
                notes.append(head)
            for note in notes:
                self._qualifier(note, subject)
            if narrowed and named.scenarios:
                prefixes = narrowed.prefixes or self.model.prefixes
                self.exemptions.append(
                    replace(narrowed, prefixes=prefixes, scenarios=named.scenarios)
                )

    def read_deprecated(self, cell: str) -> None:
        for entry in pieces(cell, _ENTRIES):
            head, notes = split_notes(entry)
            if _NOTHING.match(head) or _HISTORY.search(head) or "not required" in entry:
                continue
            if self.retired and not date_in(entry):
                continue
            limits = [note for note in notes if _ONLY.search(note)]
            named, unknown = self.words.select(" ".join([_REFERENCE.sub("", head), *limits]))
            subject = _within(named, self.model)
            remarks = [n for n in notes if n not in limits and not self._is_dating(n)]
            if not unknown and not remarks and named != Selector():
                self._deprecate(subject, " ".join([head, *notes]))
            elif not self.retired:
                self._puzzle(entry, replace(self.model, scenarios=named.scenarios))

    def _qualifier(self, note: str, subject: Selector) -> Selector | None:
        """Apply a remark on an active scenario. Returns what it limits the scenario to."""
        text = _REFERENCE.sub("", note).strip()
        named, unknown = self.words.select(text)
        limits = replace(named, scenarios=frozenset())
        if _SPARES_PLAIN.search(text) and named.speculates is not None:
            self.spares_plain = True
        elif _ONLY.search(text) and not unknown:
            # `MTP only until ...` is a limit that ends, which a first day cannot express.
            if _ENDING.search(text):
                self._puzzle(note, subject)
            elif limits != Selector():
                self._deprecate(subject, text, spared=(limits,))
                return limits
        elif _ENDING.search(text) and not unknown and date_in(text):
            self._deprecate(_within(named, subject), text)
        elif text and not self._is_description(text, named, unknown):
            self._puzzle(note, subject)
        return None

    def _is_description(self, text: str, named: Selector, unknown: list[str]) -> bool:
        """Whether a note only tells what runs, such as `vLLM: DSpark, added 2026-09-17`."""
        ends = _ENDING.search(text) and "restored" not in text
        if ends or _ONLY.search(text) or _RESTRICTION.search(text):
            return False
        return bool(named.engines or not unknown or _DESCRIPTION.match(text.lower()))

    def _is_dating(self, note: str) -> bool:
        """Whether a note on a deprecated scenario only says when it ended."""
        if _HISTORY.search(note) or "before this model was added" in note:
            return True
        return not self.words.select(note)[1]

    def _deprecate(self, subject: Selector, text: str, spared: tuple[Selector, ...] = ()) -> None:
        self.deprecations.append(Deprecation(subject, self.quote, first_day(text), spared))

    def _puzzle(self, words: str, subject: Selector) -> None:
        self.puzzles.append(Puzzle(words, subject, self.quote.where))


def _within(named: Selector, subject: Selector) -> Selector:
    return replace(
        named,
        prefixes=named.prefixes & subject.prefixes or subject.prefixes,
        scenarios=named.scenarios or subject.scenarios,
    )
