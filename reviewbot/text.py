"""Reading and writing text for people."""

import codecs
from collections.abc import Iterable

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_saved(raw: bytes) -> str:
    """Decode a file as an editor may have saved it, with its line ends made `\\n`."""
    text = _decode(raw)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding, "replace")
    # UTF-16 without a mark: mostly ASCII text has a zero in every other byte.
    if raw.count(0) > len(raw) // 4:
        little = raw[1::2].count(0) > raw[::2].count(0)
        return raw.decode("utf-16-le" if little else "utf-16-be", "replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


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
