"""Keeping a pull request's text mere text: in a terminal, in a job's log and in Markdown."""

import re
import unicodedata

_CODE = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_URL = re.compile(r"(https://[\w.-]+(?:/[\w./%#=?+~-]*[\w/])?)", re.ASCII)
_MARKUP = re.compile(r"[\\`*\[\]<>&~$|#]|(?<![^\W_])_|_(?![^\W_])")
# The Actions runner obeys a line that starts with `::`, and `##[` anywhere.
_WORKFLOW_COMMAND = re.compile(r"(?m)(^[^\S\n]*:)(?=:)|(##)(?=\[)")
_HIDDEN = frozenset({"Cc", "Cf", "Cs", "Co", "Zl", "Zp"})
_WORD_JOINER = "\u2060"


def printable(text: str) -> str:
    """`text` on one line, with control and invisible characters spelled out."""
    if text.isprintable():
        return text
    return "".join(map(_visible, text))


def _visible(character: str) -> str:
    if unicodedata.category(character) in _HIDDEN:
        return character.encode("unicode_escape").decode()
    return character


def without_commands(output: str) -> str:
    """Finished output, made safe to print in a job's log."""
    return _WORKFLOW_COMMAND.sub(lambda match: f"{match[0]} ", output)


def markdown(text: str, in_table: bool = False) -> str:
    """`text` on one line, where only `code spans` and plain https links keep a meaning."""
    parts = _CODE.split(printable(text))
    return "".join(
        code(part, in_table) if index % 2 else _prose(part) for index, part in enumerate(parts)
    )


def code(text: str, in_table: bool = False) -> str:
    """`text` as one code span, whatever it holds."""
    text = printable(text) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    if in_table:
        # A backslash before the escape would undo it, and end the cell inside the span.
        text = re.sub(r"\\(?=\|)", rf"\\{_WORD_JOINER}", text).replace("|", r"\|")
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def fenced(text: str) -> str:
    """`text` as one code block, whatever it holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return "\n".join([f"{fence}text", *map(printable, text.split("\n")), fence])


def link(label: str, url: str) -> str:
    """A link whose label is already Markdown. Anything but a web address is dropped."""
    if not url.startswith(("https://", "http://")):
        return label
    target = re.sub(r"[^!-~]|[()<>\\`|]", lambda match: _percent(match[0]), url)
    return f"[{label}]({target})"


def _percent(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode(errors="replace"))


def _prose(text: str) -> str:
    parts = _URL.split(text)
    return "".join(f"<{part}>" if index % 2 else _words(part) for index, part in enumerate(parts))


def _words(text: str) -> str:
    # GitHub finds mentions after rendering, so neither a backslash nor an entity stops one.
    return _MARKUP.sub(r"\\\g<0>", text).replace("@", f"@{_WORD_JOINER}")
