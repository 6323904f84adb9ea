"""The comment, with what the gate adds to it."""

import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from reviewbot.engine.finding import Finding, Status, hold, unverified
from reviewbot.engine.steps import Actor, Step
from reviewbot.location import Location
from reviewbot.report.markdown import verdict_comment
from tests.report.samples import FAILURE, VERDICT, result

UNSIGNED = Step("Nobody has signed.", Actor.SIGNER, "Sign off.", ("owner", "@example/green"))
HELD = hold("odd", "", "It is odd.")
OUTAGE = unverified("outage", "", "It timed out.", "Try again.", outage=True)
SKIPPED = replace(result(9), status=Status.SKIPPED, summary="There is no sign-off to read.")


def comment(*results, **options):
    return verdict_comment(replace(VERDICT, results=results, changes=()), **options)


def rendered(text):
    return MarkdownIt().enable("table").render(text)


def size(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@pytest.mark.parametrize(
    ("results", "steps", "line"),
    [
        ([result(0)], [], "✅ Passed"),
        ([result(0, Finding(Status.WARN, "Hm."))], [], "✅ Passed, with 1 warning"),
        ([result(0, OUTAGE, advisory=True)], [], "✅ Passed, with 1 warning"),
        ([SKIPPED], [], "✅ Passed so far"),
        ([SKIPPED], [UNSIGNED], "⏳ Waiting for a signer"),
        ([result(0, HELD)], [UNSIGNED], "⏳ Waiting for a signer and a maintainer"),
        ([result(0, OUTAGE)], [], "⏳ Waiting for a service that failed"),
        ([result(0, OUTAGE, FAILURE, HELD)], [UNSIGNED], "❌ Rejected: the author must act"),
        ([], [replace(UNSIGNED, rejects=True)], "❌ Rejected: a signer must act"),
    ],
)
def test_the_first_line(results, steps, line):
    assert comment(*results, steps=steps).partition("\n")[0] == f"### {line}"


def test_the_gates_parts_have_their_places():
    options = {"notes": ["A *note*"], "appendix": ["**One**", "Two"], "opening": "<!-- mark -->"}
    text = comment(result(3, FAILURE), SKIPPED, steps=[UNSIGNED], **options)
    row = "| **2.** Nobody has signed. | signer @owner @example/green | Sign off. |"
    assert text.startswith("<!-- mark -->\n### ")
    assert f"{row}\n\n> A \\*note\\*\n" in text
    assert text.endswith("\n\n**One**\n\nTwo\n")
    assert "Still to run: check-9" in text
    assert "preview" not in text


def test_the_signer_is_mentioned_only_when_the_step_is_theirs():
    assert "@nvidia-owner" not in comment(result(3, FAILURE))
    assert "| signer @nvidia-owner |" in comment(result(3, FAILURE, actor=Actor.SIGNER))


def test_a_pull_requests_text_stays_in_its_cell():
    text = "a | `b|c` \\| <img src=x> @team </details>\n# d `"
    finding = Finding(Status.FAIL, text, text, Location(text, 1), table=((text,), (text,)))
    step = Step(text, Actor.SIGNER, text + "!", (text,))
    warning = replace(finding, status=Status.WARN)
    written = comment(result(0, finding, warning), steps=[step], notes=[text], blob_url="https://x")
    html = rendered(written)
    assert [row.count("<td>") for row in html.split("<tr>")[1:]] == [0, 3, 3, 0, 1, 0, 1]
    assert set(re.findall(r"<(\w+)", html)).isdisjoint({"img", "h1"})
    assert html.count("</details>") == html.count("<details>")
    assert "@team" not in re.sub("<code>.*?</code>", "", html)


def test_many_causes_with_one_fix_are_one_row():
    many = (replace(FAILURE, message=f"Item {n} is missing.") for n in range(20))
    opening = "\n".join(comment(result(0, *many), result(1, HELD)).splitlines()[:6])
    assert "Item 19" in opening
    assert "/reviewbot accept check-1" in opening


@pytest.mark.parametrize("letter", ["x", "\x00", "😀", "<", "\U000e0001", "a "])
def test_it_fits_whatever_is_passed(letter):
    long = letter * 3000
    many = [replace(FAILURE, message=f"{n} {long}", fix=f"{n} {long}") for n in range(12)]
    steps = [Step(f"{n} {long}", Actor.SIGNER, long, (long,) * 20) for n in range(30)]
    results = (result(n, *many) for n in range(3))
    text = comment(*results, steps=steps, notes=[long] * 40, appendix=[long * 30])
    assert size(text) < 65_536
    assert "| What blocks |" in text
    assert "was cut" in text


def test_even_an_opening_that_is_too_long_leaves_the_outcome():
    text = comment(result(3, FAILURE), opening="x" * 70_000)
    assert size(text) < 65_536
    assert "Rejected" in text


@pytest.mark.parametrize(("length", "kept"), [(20_000, "abc"), (30_000, "ab"), (60_000, "a")])
def test_the_first_block_of_the_appendix_is_dropped_last(length, kept):
    text = comment(result(3, FAILURE), appendix=[letter * length for letter in "abc"])
    assert "".join(letter for letter in "abc" if letter * length in text) == kept
    assert ("was cut" in text) == (kept != "abc")
    assert "https://example.com/r" in text


@pytest.mark.parametrize("words", range(1990, 2000, 3))
def test_a_path_is_whole_or_absent(words):
    path = "benchmarks/single_node/recipes/agentic.yaml"
    text = comment(result(0, Finding(Status.FAIL, "a " * words + f"`{path}` and more")))
    assert "bench" not in text.replace(path, "")
