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
        ("bench/a/*.sh", True),
        ("bench/*.sh", False),
        ("*.sh", False),
        ("脚本run_it.sh修改调度器", True),
        ("**run_it.sh**", True),
    ],
)
def test_which_file_is_named(mention, named):
    assert read(mention).names("bench/a/run_it.sh") == named


@pytest.mark.parametrize("mention", ["`run it (2).sh`", "[it](../a/run%20it%20(2).sh)"])
def test_a_name_may_have_any_characters(mention):
    assert read(mention).names("bench/a/run it (2).sh")
    assert not read(mention).names("bench/a/run it.sh")


PULL = STATEMENTS["Upstream"]
OWN_WORDS = [
    (
        "# 豁免\n## 内容\n`a.sh` 调低分块参数。\n## 原因\n首次预填充时编译中止。\n",
        "## 移除\n镜像更新后删除脚本。\n",
    ),
    (
        "## 内容\n`a.sh` が設定を変更します。\n## 理由\n起動時に停止します。\n",
        "## 撤去\n次の版で削除します。\n",
    ),
    (
        "`a.sh` ändert eine Konstante. Sonst bricht der Compiler ab.\n",
        "Mit dem nächsten Image entfällt das.\n",
    ),
    (
        "**Что:** `a.sh` меняет константу.\n**Почему:** иначе компилятор падает.\n",
        "**Срок:** до следующего образа.\n",
    ),
    (
        "## Symptom\nThe compiler aborts early.\n## Workaround\n`a.sh` lowers a bound.\n",
        "## Lifetime\nOne more release cycle.\n",
    ),
    (
        "## The patch\n`a.sh` lowers a bound.\n## Why\nThe compiler aborts early.\n",
        "## Patch lifetime\nOne more release cycle.\n",
    ),
    (
        "## Change and reason\n`a.sh` lowers a bound that is too high.\n",
        "## Tracking and removal\nGone by next month.\n",
    ),
    (
        "# Waiver\nThis asks for approval.\n## Configs\nOnly the small ones run it.\n"
        "## What\n`a.sh` lowers a bound. It is one line.\n"
        "## Why\nThe compiler aborts early. We saw it twice.\n",
        "It goes away when the image has the fix.\n",
    ),
]


@pytest.mark.parametrize(("start", "removal"), OWN_WORDS)
def test_statements_count_in_any_words_and_an_absent_one_does_not(start, removal):
    assert read(f"{start}{removal}\n{PULL}").missing == ()
    assert REMOVAL in read(f"{start}\n{PULL}").missing
    assert REMOVAL in read(f"{start}## ?\nTBD\n\n{PULL}").missing


def test_what_cannot_be_told_is_kept_to_be_quoted():
    waiver = read("".join(OWN_WORDS[2]) + PULL)
    assert waiver.untold == (WHY, REMOVAL)
    assert "Sonst bricht" in waiver.spare
    assert read(written()).untold == ()


def test_the_template_states_nothing():
    assert read(waiver_template()).missing == (WHAT, WHY, LINK, REMOVAL)


def test_the_documented_template_is_the_installed_one():
    page = ROOT / "docs/waiver/TEMPLATE.md"
    assert page.read_text(encoding="utf-8") == waiver_template()


def test_a_waiver_past_the_limit_is_not_read_in_part():
    assert read(written()).missing == ()
    assert "limit" in read(written() + "x" * 200_000).missing[0]


@pytest.mark.parametrize(
    "changed",
    [
        {"Why": "It hangs."},
        {"Why": "`RuntimeError: out of memory`"},
        {"Why": "<details>\nThe scheduler stalls at once.\n</details>"},
        {"Removal": "With v2.1."},
        {"Upstream": "github.com/example/engine/pull/7"},
    ],
)
def test_a_short_answer_under_its_heading_counts(changed):
    assert read(written(**changed)).missing == ()


@pytest.mark.parametrize(
    ("changed", "missing"),
    [
        ({"Removal": "None yet."}, REMOVAL),
        ({"Removal": "[describe the plan here]"}, REMOVAL),
        ({"Upstream": "https://github.com/example/engine/pull/XXXX"}, LINK),
        ({"Upstream": "https://github.com/example/engine/issues/new"}, LINK),
        ({"Upstream": "https://github.com/example/engine/commits/main"}, LINK),
    ],
)
def test_a_stand_in_for_an_answer_does_not(changed, missing):
    assert read(written(**changed)).missing == (missing,)


def test_each_statement_may_have_a_column():
    rows = STATEMENTS, ["---"] * 4, STATEMENTS.values()
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    assert read(table).missing == ()
    assert read(table.replace(STATEMENTS["Removal plan"], "TBD")).missing == (REMOVAL,)
