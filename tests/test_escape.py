import random
import re

import pytest
from markdown_it import MarkdownIt

from reviewbot.escape import code, link, markdown, printable, without_commands

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *(
        "`",
        "``",
        "\\",
        "|",
        "*",
        "_",
        "~~",
        "[",
        "](",
        ")",
        "<",
        ">",
        "<img src=x>",
        "<!--",
        "&#64;",
    ),
    *("@someone", "\n", "\r", "\x1b[31m", "\u202e", " ", "word", "https://example.com/a_b", "!"),
]


def hostile_texts():
    rng = random.Random(7)
    return ["".join(rng.choices(PIECES, k=rng.randint(1, 9))) for _ in range(3000)]


def test_any_text_renders_as_text():
    for text in hostile_texts():
        tokens = PARSER.parseInline(f"Said: {markdown(text)}")[0].children
        for token in tokens:
            assert token.type in ("text", "code_inline") or token.markup == "autolink", text
            assert token.type != "text" or not re.search(r"@\w", token.content), text


def test_any_text_stays_in_its_table_cell():
    for text in hostile_texts():
        row = f"| {markdown(text, in_table=True)} | {code(text, in_table=True)} | end |"
        tokens = PARSER.parse(f"| a | b | c |\n|---|---|---|\n{row}")
        *_, second, last = (token for token in tokens if token.type == "inline")
        assert last.content == "end", text
        assert [child.type for child in second.children] == ["code_inline"], text


def test_ordinary_text_is_left_readable():
    text = "Set `a_b=*` for max_num_seqs (see https://example.com/x_y#L3)."
    assert markdown(text) == "Set `a_b=*` for max_num_seqs (see <https://example.com/x_y#L3>)."


def test_control_characters_are_spelled_out():
    assert printable("a\x1b[2J\n\u202e模型") == "a\\x1b[2J\\n\\u202e模型"


@pytest.mark.parametrize("line", ["::error::x", "   ::add-mask::x", "a ##[error]x"])
def test_a_workflow_command_is_defused(line):
    defused = without_commands(f"first\n{line}")
    assert not re.search(r"(?m)^\s*::|##\[", defused)


def test_only_web_addresses_become_links():
    assert link("x", "javascript:alert(1)") == "x"
    assert link("x", "https://example.com/a) b") == "[x](https://example.com/a%29%20b)"
