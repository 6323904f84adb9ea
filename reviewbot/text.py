"""Reading and writing text for people."""

from collections.abc import Iterable

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_LONGEST_WORD = 500


def decode_saved(raw: bytes) -> str:
    """Decode a file as an editor may have saved it, with its line ends made `\\n`."""
    import chardet

    found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS)
    # chardet names no encoding for text that is full of control characters.
    text = raw.decode(found["encoding"] or "utf-8", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 point`, `2 points`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], most: int = 6) -> str:
    """`a, b and c`, or `a, b and 7 more` when there are over `most`."""
    names = list(items)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def shortened(text: str, most: int = 120) -> str:
    """`text` on one line of at most `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"


def abridged(text: str, most: int) -> str:
    """Like `shortened`, but cut between words and with its code span closed, for people to read.

    A first word, such as a path, is kept whole up to `_LONGEST_WORD`.
    """
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    kept = line[:most].rpartition(" ")[0] or line.partition(" ")[0][:_LONGEST_WORD]
    return kept if kept == line else kept + "`" * (kept.count("`") % 2) + " …"


def sentence(text: str) -> str:
    """`text` with a full stop, and with a capital unless it starts with a name or a path."""
    first = text.partition(" ")[0].rstrip(",:")
    if first.isalpha() and first.islower() and first not in ("reviewbot", "srtctl"):
        text = text[0].upper() + text[1:]
    last = text.rpartition(" ")[2]
    return (
        text
        if not text or last.rstrip('”)"').endswith((".", "!", "?")) or "://" in last
        else text + "."
    )
