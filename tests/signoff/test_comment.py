import random
import re

import pytest

from reviewbot.errors import BrokenFile, Unreadable
from reviewbot.signoff.comment import MAX_ITEMS, OPENING, is_signoff, parse_signoff
from reviewbot.signoff.template import own_checklist_page, parse_template
from reviewbot.text import decode_saved
from tests.support import ROOT
from tests.support.forms import CLEAN, PLACEHOLDER, TEMPLATE, with_details

RUN = "https://example.invalid/actions/runs/1"
FILLED = with_details(f'The "full" run: {RUN}\n- Exception golden-al: it\'s new')
FULL_WIDTH = str.maketrans({":": "：", ",": "，", "[": "［", "]": "］"})

SPELLINGS = {
    "upper case": lambda text: text.replace("[x]", "[X]"),
    "padded boxes": lambda text: text.replace("[x]", "[ x ]"),
    "check marks": lambda text: text.replace("[x]", "✅"),
    "stars": lambda text: text.replace("- [", "* ["),
    "indented": lambda text: re.sub(r"(?m)^", "    ", text),
    "tabs": lambda text: text.replace("- [x] ", "-\t[x]\t"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "curly quotes": lambda text: text.replace('"full"', "“full”").replace("'", "’"),
    "full width": lambda text: text.translate(FULL_WIDTH).replace("：//", "://"),
    "Chinese above": lambda text: f"已审阅，结论如下。\n\n{text}",
    "folded": lambda text: text.replace(
        "have:\n", "have:\n<details><summary>Items</summary>\n"
    ).replace("### Add", "</details>\n\n### Add"),
    "placeholder kept": lambda text: text.replace("section:\n", f"section:\n- {PLACEHOLDER}\n"),
    "hidden box": lambda text: text + "<!--\n- [ ] Hidden\n-->\n",
}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def reading(text):
    found = parse_signoff(text)
    items = [(item.text, item.ticked) for item in found.items]
    return is_signoff(text), items, found.details, found.links


def test_the_clean_form():
    recognised, items, details, links = reading(FILLED)
    assert recognised
    assert items == [(item.text, True) for item in TEMPLATE.items]
    assert details == f'- The "full" run: {RUN}\n- Exception golden-al: it\'s new'
    assert links == (RUN,)


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_reads_as_the_clean_form(name):
    assert reading(SPELLINGS[name](FILLED)) == reading(FILLED)


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_spellings_and_encodings_reads_as_the_clean_form(seed):
    chance, text = random.Random(seed), FILLED
    for name in chance.sample(sorted(SPELLINGS), 5):
        text = SPELLINGS[name](text)
    saved = text.replace("\n", chance.choice(["\n", "\r\n"])).encode(chance.choice(ENCODINGS))
    assert reading(decode_saved(saved)) == reading(FILLED)


@pytest.mark.parametrize("seed", range(10))
def test_exactly_the_emptied_boxes_are_unticked(seed):
    chance = random.Random(seed)
    ticks = [chance.random() < 0.7 for _ in TEMPLATE.items]
    boxes = iter(chance.choice(["[x]", "[X ]"] if tick else ["[ ]", "[]", "☐"]) for tick in ticks)
    text = re.sub(r"\[x\]", lambda _: next(boxes), CLEAN)
    assert [item.ticked for item in parse_signoff(text).items] == ticks


@pytest.mark.parametrize(
    "body",
    [
        TEMPLATE.text,
        f"Reminder: post a comment that starts with `{OPENING}`.",
        f"To sign off, copy this:\n\n```\n{CLEAN}```\n",
        f'Start with "{OPENING}" and tick the boxes, like so:\n- [x] Read the change',
        re.sub(r"(?m)^", "> ", CLEAN) + "\nThanks!",
        f"<!-- codeowner-signoff-verify signoff=issuecomment-1 -->\n{CLEAN}",
        f"<!--\n{CLEAN}-->",
    ],
    ids=["blank", "reminder", "how-to", "mention", "quoted", "verdict", "hidden"],
)
def test_what_is_no_signoff(body):
    assert not is_signoff(body)


@pytest.mark.parametrize(
    "body",
    [
        f"{OPENING}, I doubt these:\n\n" + re.sub(r"(?m)^", "> ", CLEAN.partition("\n")[2]),
        f"<blockquote>{CLEAN}</blockquote>\n\nThanks!",
        f"Is this right?\n<BLOCKQUOTE>\n\n{CLEAN}",
        f"Thanks!\n\n________\nFrom: Owner ***@***.***>\nSubject: Re: Refresh\n\n{CLEAN}",
    ],
    ids=["items", "html", "unclosed html", "mail"],
)
def test_ticks_that_are_quoted_are_not_the_repliers(body):
    assert not is_signoff(body)


@pytest.mark.parametrize(
    "header",
    [
        "From: Owner &lt;owner@example.org&gt;",
        "From:owner@example.org",
        "发件人:owner@example.org",
        "**From:** Owner (o'wner@mail.example.org)",
        "From: Owner <owner@example.xn--p1ai>",
    ],
)
def test_a_mails_sender_is_known_in_any_spelling(header):
    assert not is_signoff(f"Thanks!\n\n{header}\nSubject: Re: Refresh\n\n{CLEAN}")


@pytest.mark.parametrize(
    "body",
    [
        f"<blockquote>\n\n- [ ] Another's item\n</blockquote>\n\n{CLEAN}",
        f"The `<blockquote>` is gone.\nFrom: @nvidia-owner\n\n{CLEAN}",
        CLEAN.replace("have:\n", "have:\n<blockquote>\n"),
        f"From: engine/server@sha256:0a1b2c\n\n{CLEAN}",
        f"From: recipes@v1.2.post1, by `bot@example.org`\n\n{CLEAN}",
    ],
    ids=["quote above", "look-alikes", "indented", "image", "commit"],
)
def test_the_signers_own_ticks_count_beside_a_quote(body):
    assert reading(body) == reading(CLEAN)


@pytest.mark.parametrize(
    "body", [f"LGTM. {CLEAN}", f"> Please review\n\n{CLEAN}", f"```\n{CLEAN}```", f"**{CLEAN}"]
)
def test_what_is_a_signoff(body):
    assert is_signoff(body)


def test_a_fenced_form_may_go_on_after_its_fence():
    body = f"```markdown\n{CLEAN}```\nThe run: {RUN}\n\n```\n- [ ] A log\n```\n"
    assert reading(body)[:2] == reading(CLEAN)[:2]
    assert parse_signoff(body).links == (RUN,)


@pytest.mark.parametrize(
    ("form", "author", "counts"),
    [
        (CLEAN, "NVIDIA-Owner", True),
        (CLEAN, "nvidia", False),
        (CLEAN.replace("Signed", "By"), "nvidia-owner", False),
        (TEMPLATE.text, "FILL_IN_GITHUB_USERNAME", False),
    ],
    ids=["own", "another's", "unsigned", "blank"],
)
def test_a_fenced_form_with_words_after_it_needs_its_authors_signature(form, author, counts):
    assert is_signoff(f"```\n{form}```\nSee above.", author) == counts


def test_a_form_that_is_plainly_ones_own_needs_no_signature():
    assert is_signoff(f"{CLEAN}\nThanks!", "other")
    assert is_signoff(f"```\n{CLEAN}```\n", "other")


def test_colours_pasted_from_a_terminal_are_dropped():
    assert reading(FILLED.replace("- [x] Linked", "\x1b[1;32m- [x] Linked\x1b[0m")) == reading(
        FILLED
    )


def test_a_struck_out_item_is_not_ticked():
    assert not parse_signoff("- [x] ~~Evals pass~~").items[0].ticked


def test_a_wrapped_item_is_one_item():
    (item,) = parse_signoff("- [x] The run\n  passes evals.\n\nThanks").items
    assert item.text == "The run passes evals."


def test_a_link_that_the_template_brought_is_no_evidence():
    assert parse_signoff(f"- [x] See {RUN}", {RUN}).links == ()
    assert parse_signoff(f"- [x] See {RUN}\n\nAdditional details: {RUN}", {RUN}).links == (RUN,)


@pytest.mark.parametrize(
    "body", ["x" * 300_000, "- [x] a\n" * (MAX_ITEMS + 1)], ids=["size", "boxes"]
)
def test_past_a_limit_the_limit_is_named(body):
    with pytest.raises(Unreadable, match="limit"):
        parse_signoff(body)


def test_a_page_without_a_template_is_broken():
    with pytest.raises(BrokenFile, match="has no template"):
        parse_template("# Checklist\n\nSoon.\n", "docs/PR_REVIEW_CHECKLIST.md")


def test_the_packaged_checklist_is_the_published_one():
    published = ROOT / "PR_REVIEW_CHECKLIST.md"
    assert own_checklist_page() == published.read_text(encoding="utf-8")
