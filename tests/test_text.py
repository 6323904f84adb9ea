"""Files open with the same text however an editor saved them."""

import pytest

from reviewbot.text import abridged, decode_saved
from tests.support.patches import EDIT, WAIVER, outcome, result_of

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", ["", "* @owner\n", "# José’s “rules” – 5 €\nversion: 1\n"])
def test_the_text_is_the_same(text, end, encoding):
    assert decode_saved(text.replace("\n", end).encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        "é",
        "```jsonc —\n",
        "人工检查：代码质量",
        "Ã© is how é is misread",
        '<meta charset="windows-1252"> é',
        "\x1b[1mbold\x1b[0m",
        "%PDF- é",
        "x" * 300_000 + "é",
    ],
    ids=range(8),
)
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert decode_saved(text.encode()) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_waiver_is_read_in_any_encoding(encoding):
    saved = f"# Waiver – José\n{WAIVER}".replace("\n", "\r\n").encode(encoding)
    assert outcome(result_of(EDIT, files={"docs/waiver/42.md": saved})) == "hold"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a  short\ntext", "a short text"),
        ("it edits `/opt/engine/core.py` twice", "it edits …"),
        ("`pip install engine-kernels`", "`pip install` …"),
        ("/opt/engine/python/core.py", "/opt/engine/python/core.py"),
        ("x" * 900, "x" * 500 + " …"),
    ],
)
def test_text_is_abridged_between_words(text, expected):
    assert abridged(text, 20) == expected
