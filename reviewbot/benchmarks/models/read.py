"""Putting the tables and notices of MODELS.md together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from reviewbot.benchmarks.models.matrix import RowReader, prefixes_of
from reviewbot.benchmarks.models.model import (
    AgreedDraft,
    Deprecation,
    Model,
    ModelList,
    Puzzle,
    Quote,
    Selector,
)
from reviewbot.benchmarks.models.notices import read_notices
from reviewbot.benchmarks.models.page import Block, Heading, Row, Table, blocks_of
from reviewbot.benchmarks.models.phrases import Vocabulary, date_in, first_day, pieces, split_notes
from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.location import Location
from reviewbot.policy.models import ModelsPolicy
from reviewbot.text import decode_saved

_REPOSITORY = re.compile(r"`([\w.-]+/[\w.-]+)`")
_DRAFT_IN_ROW = re.compile(r"(?:[\w-]+ )?draft `[^`]+`|native \w+", re.I)


def read_model_list(project: Project) -> ModelList:
    path = project.find(project.policy.layout.models)
    if path is None:
        return ModelList()
    text = decode_saved(project.tree.read(path) or b"")
    return parse_model_list(text, path, project.policy.models)


def parse_model_list(text: str, path: str, policy: ModelsPolicy) -> ModelList:
    blocks = list(blocks_of(text, path))
    rows = [row for block in blocks if isinstance(block, Table) for row in block.rows]
    matrix = [row for row in rows if row.cell("prefix") and row.cell("active") is not None]
    if not matrix:
        reason = "has no support matrix: a table with the columns `Prefix` and `Active scenarios`"
        raise BrokenFile(reason, Location(path))
    scenarios = [row for row in rows if row.cell("scenario") and row.cell("status")]
    families = {prefix: family for family in map(prefixes_of, matrix) for prefix in family}
    words = Vocabulary(policy, _scenario_names(scenarios), frozenset(families))

    readers = [_read_row(row, words) for row in matrix]
    general = [*read_notices(blocks, words, families), *_scenario_rules(scenarios, words)]
    announced = [_sparing(rule, readers) for rule in general if isinstance(rule, Deprecation)]
    own = [_redated(rule, announced) for reader in readers for rule in reader.deprecations]
    puzzles = [rule for rule in general if isinstance(rule, Puzzle)]
    puzzles += [puzzle for reader in readers for puzzle in reader.puzzles]
    naming: dict[str, list[Row]] = {}
    for row in rows:
        for prefix in dict.fromkeys(re.findall(r"(?<=`)[^`]+(?=`)", row.cell("model") or "")):
            naming.setdefault(prefix, []).append(row)
    models = (_model(row, reader, naming) for row, reader in zip(matrix, readers, strict=True))
    return ModelList(path, tuple(models), (*own, *announced), tuple(puzzles), _sections(blocks))


def _sections(blocks: Sequence[Block]) -> tuple[tuple[str, tuple[Quote, ...]], ...]:
    found: list[tuple[str, list[Quote]]] = [("", [])]
    for block in blocks:
        if isinstance(block, Heading):
            found.append((block.text, []))
        else:
            found[-1][1].extend(
                [r.quote for r in block.rows] if isinstance(block, Table) else [block]
            )
    return tuple((heading, tuple(passages)) for heading, passages in found)


def _scenario_names(rows: Sequence[Row]) -> tuple[str, ...]:
    """The scenarios that go by a name; the others go by their lengths."""
    names = ["agentic coding", *((row.cell("scenario") or "").lower() for row in rows)]
    return tuple(dict.fromkeys(name for name in names if not re.search(r"\dk\d", name)))


def _read_row(row: Row, words: Vocabulary) -> RowReader:
    reader = RowReader(words, Selector(prefixes_of(row)), row.quote)
    reader.read_active(row.cell("active") or "")
    reader.read_deprecated(row.cell("deprecated") or "")
    return reader


def _scenario_rules(rows: Sequence[Row], words: Vocabulary) -> Iterator[Deprecation | Puzzle]:
    for row in rows:
        scenario, _ = words.select(row.cell("scenario") or "")
        status, *_ = pieces(row.cell("status") or "", r"\.\s|[,;]| [—–] ") or [""]
        head, _ = split_notes(status)
        named, unknown = words.select(head)
        ends = re.match(r"deprecated|retired|removed|active (?:until|through)", head, re.I)
        if ends and not unknown and scenario.scenarios:
            selector = replace(named, scenarios=scenario.scenarios)
            yield Deprecation(selector, row.quote, first_day(status))
        elif re.search(r"deprecat|retire|remove|pause|suspend|inactive|until", status, re.I):
            yield Puzzle(status, scenario, row.quote.where)


def _sparing(rule: Deprecation, readers: Sequence[RowReader]) -> Deprecation:
    """The support matrix is kept current, so what it expressly allows outlives a general rule."""
    if not rule.selector.prefixes:
        return replace(rule, spared=tuple(s for reader in readers for s in reader.exemptions))
    if rule.selector.speculates is False:
        return replace(rule, spared=tuple(r.model for r in readers if r.spares_plain))
    return rule


def _redated(rule: Deprecation, notices: Sequence[Deprecation]) -> Deprecation:
    """A row gives its dates loosely. Where a notice says the same, the notice's last day holds."""
    days = [n.since for n in notices if n.since and _say_the_same(rule, n.selector)]
    return replace(rule, since=min(days)) if days else rule


def _say_the_same(rule: Deprecation, notice: Selector) -> bool:
    if not rule.spared:
        return rule.selector == notice
    (allowed,) = rule.spared
    if allowed == Selector(speculates=True):
        return replace(rule.selector, speculates=False) == notice
    is_by_precision = allowed.precisions and notice.precisions - allowed.precisions
    return bool(is_by_precision) and rule.selector.prefixes == notice.prefixes


def _model(row: Row, reader: RowReader, naming: Mapping[str, list[Row]]) -> Model:
    """`naming` has the rows of any table by the prefixes that they name."""
    prefixes = reader.model.prefixes
    stated = [(text, row) for text in _DRAFT_IN_ROW.findall(row.cell("active") or "")]
    others = {each.quote.where: each for prefix in prefixes for each in naming.get(prefix, ())}
    for _, other in sorted(others.items()):
        stated += [(t, other) for t in pieces(other.cell("agreed draft") or "", ";| and/or ")]
    drafts = tuple(d for text, at in stated for d in _drafts(text, reader.words, at.quote.where))
    added = date_in(row.cell("date added", "added") or "")
    name = row.cell("model") or ""
    return Model(name, prefixes, added, frozenset(reader.active), row.quote, drafts)


def _drafts(text: str, words: Vocabulary, where: Location) -> Iterator[AgreedDraft]:
    head, _ = split_notes(text)
    scenarios = words.select(text)[0].scenarios
    repositories = _REPOSITORY.findall(head)
    for repository in repositories:
        yield AgreedDraft(text, repository, words.method_in(head), scenarios, where)
    if not repositories and (method := words.method_in(head)):
        yield AgreedDraft(text, None, method, scenarios, where)
