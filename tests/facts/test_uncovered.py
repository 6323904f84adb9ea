import pytest

from reviewbot.engine.run import run_checks
from reviewbot.facts.uncovered import not_covered, uncovered_items
from reviewbot.policy.load import load_policy
from reviewbot.signoff.comment import OPENING
from tests.support.forms import TEMPLATE, policy_with
from tests.support.launches import model_list
from tests.support.repo import MASTER, PROJECT, RECIPE, edited, facts_of, submitting

PAGE = "docs/PR_REVIEW_CHECKLIST.md"
MATRIX = model_list()["MODELS.md"]
WORKFLOW = ".github/workflows/notify.yml"


def with_item(text):
    form = TEMPLATE.text.replace("- [ ]", f"- [ ] {text}\n- [ ]", 1)
    files = PROJECT | {PAGE: f"## Template\n\n```\n{form}```\n"}
    return facts_of(files, files)


def left(base, head):
    """Which of upstream's rules the line names, and their subjects."""
    parts = run_checks(facts_of(base, head), ["chat-template"]).not_covered.split("; ")
    return [(part[-3:-1].strip(), part.split("`")[1::2]) for part in parts if "(rule " in part]


@pytest.mark.parametrize(
    "text", ["Measured wall power.", "Verified that each recipe logs the power of its GPUs."]
)
def test_a_new_item_appears_by_itself_even_if_it_mentions_a_known_topic(text):
    facts = with_item(text)
    assert [each.item.text for each in uncovered_items(facts) if each.is_unknown] == [text]
    assert text[-20:] in run_checks(facts, ["chat-template"]).not_covered


def test_a_nested_item_shares_the_topic_of_its_parent():
    form = "- [ ] Verified the recipe.\n  - [ ] Linked the recipe's merged upstream PR.\n"
    files = PROJECT | {PAGE: f"## Template\n\n```\n{OPENING}:\n\n{form}```\n"}
    assert not_covered(facts_of(files, files)) == ""


def test_an_item_is_uncovered_while_its_checks_do_not_run():
    def names(**fields):
        return {each.name for each in uncovered_items(facts_of(PROJECT, PROJECT, **fields))}

    off = policy_with("checks", evals={"enabled": False})
    assert ("code quality" in names(), names(policy=off) - names()) == (True, {"evals"})


@pytest.mark.parametrize(
    ("models", "left"),
    [
        (f"{MATRIX}\n## Accuracy-sensitive optimization policy\n\nText\n", ""),
        (MATRIX, "accuracy evidence"),
        ("No table here.", "accuracy evidence"),
    ],
)
def test_accuracy_is_uncovered_until_the_model_list_has_its_policy(models, left):
    form = f"{OPENING}:\n\n- [ ] Each accuracy-sensitive optimization has evidence.\n"
    files = PROJECT | {PAGE: f"## Template\n\n```\n{form}```\n", "MODELS.md": models}
    assert not_covered(facts_of(files, files)) == left


def test_the_policys_own_words_come_last():
    policy = load_policy(None, lambda _: b"not-covered: licences")
    usual = not_covered(facts_of(PROJECT, PROJECT))
    assert not_covered(facts_of(PROJECT, PROJECT, policy=policy)) == f"{usual}; licences"


def test_a_broken_checklist_is_said():
    files = PROJECT | {PAGE: "Gone fishing."}
    assert "could not be read" in not_covered(facts_of(files, files))


def test_the_overview_page_is_named_for_nvidia_hardware_only():
    assert left(PROJECT, submitting(PROJECT)) == [("16", ["demo", "sglang"])]
    amd = edited(PROJECT, MASTER, "b200-lab", "mi355x-lab")
    assert left(amd, submitting(amd)) == left(PROJECT, PROJECT) == []


def test_a_changed_backend_names_the_logs():
    head = edited(PROJECT, RECIPE, "mem-fraction-static: 0.85", "moe_runner_backend: triton")
    assert ("2", ["moe-runner-backend"]) in left(PROJECT, head)


def test_a_new_secret_or_dispatch_is_named():
    base = PROJECT | {WORKFLOW: "a: ${{ secrets.OLD }}\n"}
    added = "b: ${{ secrets.NEW }} ${{ secrets.GITHUB_TOKEN }}\nrun: gh api repos/a/b/dispatches\n"
    head = base | {WORKFLOW: base[WORKFLOW] + added, "docs/a.md": "secrets.PROSE"}
    assert left(base, head) == [("18", ["secrets.NEW"]), ("18", ["repos/a/b/dispatches"])]
