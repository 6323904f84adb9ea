"""What a sign-off's details say of the draft: under labels, in a table or in sentences."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise

from reviewbot.markup import visible_lines
from reviewbot.signoff.passages import passages_in

from .formats import formats_in
from .settings import Statement

MAX_LABEL_CHARACTERS = 100

Statements = Mapping[str, Statement]

# A label starts a line, a sentence or a clause.
_CLAUSE_START = re.compile(r"[.;,][*_`\"']*+\s|<br ?/?>|\|")
_LABEL_END = re.compile(r":(?!//)|\s(?:=|-|–|—|->|→)\s")
_JOINT = re.compile(r" and |[/&+,=→]|->", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\W\d_]+")
_RULE = re.compile(r"[-:|\s]+")
_UNFILLED = re.compile(
    r"<[^<>]*>|\b(?:todo|tbd|tbc|fixme|n/?a|unknown|unverified"
    r"|not (?:yet )?(?:known|verified|checked))\b",
    re.IGNORECASE,
)
_AS_STORED = re.compile(r"\b(?:same|stored|shipped|ships|unchanged)\b", re.IGNORECASE)
_DRAFT = re.compile(r"\b(?:draft\w*|mtp|nextn|eagle\d?|dflash\d?|dspark)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.;,](?:\s|\Z)|\s(?:and|but|while|with|(?=instead|rather))\b")
_FROM_TO = re.compile(r"\b(?:quantiz|cast|convert)\w*+ (?:it )?from (\S++) to (\S++)", re.I)
# In a sentence, a statement is known by its verb. A clause about anything else is passed over.
_VERBS = {
    "draft": re.compile(r"\b(?:embedded|own|built-in|native)\b|\w/\w[\w.]*+-"),
    "stored": re.compile(r"(?<!\bas )\b(?:stored|ship)|\bon disk"),
    "handling": re.compile(r"\bdefault"),
    "effective": re.compile(r"\b(?:serv|run|effective|(?:quantiz|cast|convert)\w*+ (?:it )?to\b)"),
}
_NOT_THE_DRAFT = re.compile(r"\b(?:target|verifier|kv|cache|activations?|not?|never)\b")
_NOT_BY_DEFAULT = re.compile(r"\b(?:as (?:stored|shipped)|unchanged|unless|we|our)\b", re.I)


def read_statements(details: str, statements: Statements) -> dict[str, str]:
    """What is said, by the statement's name. Sentences count only where no label does."""
    labelled = _gathered(
        chain.from_iterable(_shared(*one) for one in _labelled(details, statements))
    )
    return _gathered(_told(details, statements)) | labelled


def unread_evidence(details: str, statements: Statements) -> list[str]:
    """The passages that name a precision in a language whose labels and verbs are not known."""
    passages = (one for one in passages_in(details) if formats_in(one.text))
    return [
        one.text
        for one in passages
        if (one.is_foreign or not one.label.isascii()) and not _named(one.label, statements)
    ]


def main_part(text: str) -> str:
    """A remark in brackets counts only if nothing else names a format."""
    plain = without_asides(text)
    return plain if formats_in(plain) else text


def own_formats(text: str) -> frozenset[str]:
    """Those that a statement gives the draft, and neither denies nor gives to something else."""
    clauses = _CLAUSE_END.split(main_part(text))
    return formats_in(" ".join(one for one in clauses if not _NOT_THE_DRAFT.search(one.lower())))


def default_formats(handling: str) -> frozenset[str]:
    """Those to which the image is said to convert a draft of its own accord."""
    return frozenset() if _NOT_BY_DEFAULT.search(handling) else own_formats(handling)


def without_asides(text: str) -> str:
    return _ASIDE.sub("", text)


def _gathered(found: Iterator[tuple[str, str]]) -> dict[str, str]:
    said: dict[str, list[str]] = {}
    for name, written in found:
        if _says(name, text := written.strip(" *_|;,")):
            said.setdefault(name, []).append(text)
    return {name: "; ".join(texts) for name, texts in said.items()}


def _says(name: str, text: str) -> bool:
    """A placeholder says nothing, and nor does a precision such as "ok"."""
    if _UNFILLED.match(text.lstrip("`[(")):
        return False
    if name in ("stored", "effective"):
        is_relative = name == "effective" and _AS_STORED.search(text)
        return bool(formats_in(text) or is_relative or "unquantized" in text.lower())
    return any(map(str.isalnum, text))


def _shared(names: Sequence[str], text: str) -> Iterator[tuple[str, str]]:
    """`Stored / effective: BF16 / FP8` gives each its own value, and one value is for all."""
    values = _JOINT.split(without_asides(text))
    is_split = len(values) == len(names) > 1 and all(map(_says, names, values))
    return zip(names, values if is_split else [text] * len(names), strict=True)


def _told(details: str, statements: Statements) -> Iterator[tuple[str, str]]:
    for passage in passages_in(details):
        if not _DRAFT.search(passage.text) or passage.text.startswith("|"):
            continue
        clauses = _CLAUSE_END.split(_FROM_TO.sub(r"stored as \1 but runs as \2", passage.text))
        for clause, following in pairwise([*clauses, ""]):
            names = [name for name, verb in _VERBS.items() if verb.search(clause.lower())]
            if "handling" not in names and _NOT_THE_DRAFT.search(clause.lower()):
                continue
            # In "is stored and served in BF16", the first verb has the value of the second.
            is_joined = clause.lower().endswith(("stored", "shipped", "ships"))
            value = following if is_joined and not formats_in(clause) else clause
            for name in names:
                is_precision = name in ("stored", "effective")
                if name in statements and not (is_precision and len(formats_in(value)) > 1):
                    yield name, value if is_precision else clause


def _labelled(details: str, statements: Statements) -> Iterator[tuple[list[str], str]]:
    lines = [line.text for line in visible_lines(details) if line.kind != "fence" and line.text]
    columns: list[list[str]] = []
    for line, following in pairwise([*lines, ""]):
        if not line.startswith("|"):
            columns = []
            yield from _in_line(line, following, statements)
        elif not _RULE.fullmatch(line):
            cells = line.strip("|").split("|")
            if following.startswith("|") and _RULE.fullmatch(following):
                columns = [_named(cell, statements) for cell in cells]
            elif sum(map(bool, columns)) > 1:
                yield from zip(columns, cells, strict=False)
            else:
                yield _named(cells[0], statements), " ".join(cells[1:])


def _in_line(line: str, following: str, statements: Statements) -> Iterator[tuple[list[str], str]]:
    labels = list(_labels(line, statements))
    for index, (names, _, end) in enumerate(labels):
        is_last = index + 1 == len(labels)
        text = line[end:] if is_last else line[end : labels[index + 1][1]]
        # A label alone on its line is answered by the next.
        if is_last and not text.strip(" *_") and not any(_labels(following, statements)):
            text = following.lstrip("-*+• ")
        yield names, text


def _labels(line: str, statements: Statements) -> Iterator[tuple[list[str], int, int]]:
    """The names, start and end of each label."""
    previous = 0
    for end in _LABEL_END.finditer(line):
        first = max(previous, end.start() - MAX_LABEL_CHARACTERS)
        for start in _starts(line, first, end.start()):
            if names := _named(line[start : end.start()], statements):
                yield names, start, end.end()
                break
        previous = end.end()


def _starts(line: str, first: int, end: int) -> Sequence[int]:
    """Where a label that ends at `end` may start, nearest first."""
    return [first, *(found.end() for found in _CLAUSE_START.finditer(line, first, end))][::-1]


def _named(label: str, statements: Statements) -> list[str]:
    """A label may join several, as "Shipped and effective precision" does."""
    whole = without_asides(label[:MAX_LABEL_CHARACTERS])
    parts = [_name_of(part, statements) for part in _JOINT.split(whole)]
    names = parts if all(parts) else [_name_of(whole, statements)]
    return list(dict.fromkeys(filter(None, names)))


def _name_of(label: str, statements: Statements) -> str | None:
    words = " ".join(_WORD.findall(label.lower()))
    fitting = (
        name
        for name, statement in statements.items()
        if any(re.fullmatch(spelling, words) for spelling in statement.spellings)
    )
    return next(fitting, None)
