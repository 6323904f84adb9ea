import pytest

from reviewbot.signoff.waiver import LINK, REMOVAL, WHAT, WHY, parse_waiver, waiver_template
from tests.support import ROOT

STATEMENTS = {
    "What is patched": "`setup/prepare.sh` edits the scheduler.",
    "Why the image cannot run this": "The scheduler crashes on long prompts.",
    "Upstream": "https://github.com/example/engine/pull/7",
    "Removal plan": "Delete the edit once the image has the fix.",
}


def written(form="## {}\n\n{}\n\n", **changed):
    pairs = ((title, changed.get(title.split()[0], text)) for title, text in STATEMENTS.items())
    return "# Patch waiver\n\n" + "".join(
        form.format(*pair) for pair in pairs if pair[1] is not None
    )


def read(text):
    return parse_waiver("docs/waiver/42.md", text, ["Example/Benchmarks"])


@pytest.mark.parametrize(
    "form",
    [
        "## {}\n{}\n",
        "### 1. {}:\r\n\r\n{}\r\n",
        "## {}\n### In short\n{}\n",
        "{}\n---\n{}\n\n",
        "**{}**\n{}\n",
        "- **{}:** {}\n",
        "{}: {}\n",
        "| {} | {} |\n",
        "{1} ",
        "## Notes\n{1}\n",
    ],
)
def test_any_form_will_do(form):
    assert read(written(form)).missing == ()


def test_statements_may_share_one_heading():
    assert read("## Summary\n\n" + " ".join(STATEMENTS.values())).missing == ()


@pytest.mark.parametrize(
    "text", [None, "", "TODO: say it later on", "tbd", "N/A", "<your words here>"]
)
@pytest.mark.parametrize(
    ("topic", "missing"), [("Why", WHY), ("Upstream", LINK), ("Removal", REMOVAL)]
)
def test_a_statement_that_is_absent_or_unfinished(topic, missing, text):
    assert read(written(**{topic: text})).missing == (missing,)


def test_a_comment_states_and_names_nothing():
    waiver = read(written(What="<!-- `prepare.sh` edits the scheduler. -->"))
    assert waiver.missing == (WHAT,)
    assert not waiver.names("prepare.sh")


@pytest.mark.parametrize(
    ("link", "counts"),
    [
        ("example/engine#7", True),
        ("[issue](https://gitlab.example.invalid/engine/-/issues/7)", True),
        ("https://github.com/example/engine", False),
        ("https://github.com/example/benchmarks/pull/42", False),
    ],
)
def test_what_links_upstream(link, counts):
    assert (read(written(Upstream=link)).missing == ()) == counts


@pytest.mark.parametrize(
    ("mention", "named"),
    [
        ("run_it.sh.", True),
        ("run\\_it.sh:12", True),
        ("[it](../../bench/a/run_it.sh)", True),
        ("https://example.invalid/o/r/blob/main/bench/a/run_it.sh#L3", True),
        ("bench/b/run_it.sh", False),
        ("rerun_it.sh", False),
        ("bench/a/*.sh", False),
    ],
)
def test_which_file_is_named(mention, named):
    assert read(mention).names("bench/a/run_it.sh") == named


def test_the_template_states_nothing():
    assert read(waiver_template()).missing == (WHAT, WHY, LINK, REMOVAL)


def test_the_documented_template_is_the_installed_one():
    page = ROOT / "docs/waiver/TEMPLATE.md"
    assert page.read_text(encoding="utf-8") == waiver_template()


def test_a_waiver_past_the_limit_is_not_read_in_part():
    assert read(written()).missing == ()
    assert "limit" in read(written() + "x" * 200_000).missing[0]
