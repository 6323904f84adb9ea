import pytest

from reviewbot.markup import visible_lines


def shown(text):
    return "\n".join(line.text for line in visible_lines(text))


@pytest.mark.parametrize(
    "text",
    [
        "`<!--`\n- [ ] Evals\n`-->`",
        "``a ` <!--`` b `-->`",
        "```\n<!--\n```\n- [ ] Evals\n-->",
        "~~~\n<!-- a -->\n~~~",
        "\\<!-- a -->",
        "- [x] Images <!--\n- [ ] Evals\n- [x] Drafts -->",
        "a <!--\n\nb -->",
    ],
)
def test_what_only_looks_like_a_comment_stays(text):
    assert shown(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`a` <!-- b --> `c`", "`a`  `c`"),
        ("` <!-- b -->", "`"),
        ("<!-- ` --> a <!-- ` -->", "a"),
        ("a <!-- b\nc --> d", "a\nd"),
        ("<!--\n\n- [ ] a\n```\n-->b<!-- c -->", "\n\n\n\nb"),
        ("<details><!--\n\n- [x] a -->", "<details>\n\n"),
        ("- <!--\n\n  - [x] a -->", "-\n\n"),
        ("```\na\n```\n<!-- b -->", "```\na\n```\n"),
    ],
)
def test_a_comment_is_hidden_and_its_lines_still_count(text, expected):
    assert shown(text) == expected
