from dataclasses import replace

import pytest

from reviewbot.engine.run import run_checks
from reviewbot.facts.core import SignoffText
from reviewbot.report.draft import draft_of
from reviewbot.signoff.comment import OPENING, is_signoff, parse_signoff
from reviewbot.signoff.form import note
from tests.checks.test_deprecated_models import MODELS, page
from tests.support.cli import run
from tests.support.cookbook import SGLANG_LINK, offline_with, publish, source_options
from tests.support.forms import CODEOWNERS, OWNED, line_with, policy_with, with_details
from tests.support.projects import DRAFTING, aggregated, project
from tests.support.repo import MASTER, commit, edited, facts_of, submitting
from tests.support.story import MAIN, swept

BASE = {**MAIN, CODEOWNERS: OWNED[CODEOWNERS], MODELS: page()}
FORK = edited(BASE, MASTER, "lmsysorg/", "vendor/")
BLANK = SignoffText("", "nvidia-owner")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("cookbooks"))


def left_in(text):
    return [item.text for item in parse_signoff(text).items if not item.ticked]


def test_a_compliant_pull_request_passes_once_the_judgement_is_ticked(sources):
    story = swept(main=BASE)
    story.use(story.github.started[0].id)
    facts = replace(story.facts(), outside=offline_with(sources))
    text = draft_of(facts, BLANK).text

    (left,) = left_in(text)
    assert "code quality" in left
    for evidence in (
        "/actions/runs/101",
        SGLANG_LINK,
        "5 of 5",
        story.head.commit,
        "`nvidia-owner`",
    ):
        assert evidence in text

    def verdict(body):
        return run_checks(replace(facts, signoff=SignoffText(body, "nvidia-owner")))

    assert verdict(text.replace("[ ]", "[x]")).status == "pass"
    assert [result.id for result in verdict(text).results if result.blocks] == ["checklist"]


def test_a_local_draft_leaves_what_only_github_knows(sources, tmp_path, capsys):
    base, head = commit(tmp_path, BASE), commit(tmp_path, submitting(BASE))
    change = ["--repo", tmp_path, "--base", base, "--head", head, "--offline"]
    change += ["--signer", "nvidia-owner", "--as-of", "2026-11-25", *source_options(sources)]
    drafted = run(capsys, "draft", *change)
    assert drafted.code == 0
    assert "sweep: skipped" in line_with("full sweep", drafted.out)
    assert "[x]" in line_with("Docker Hub", drafted.out)
    assert "Nothing was posted" in drafted.err

    (tmp_path / "signoff.md").write_text(drafted.out.replace("[ ]", "[x]"), encoding="utf-8")
    checked = run(
        capsys, "check", *change, "--signoff", tmp_path / "signoff.md", "--format", "json"
    )
    assert (checked.code, checked.json["verdict"]) == (0, "pass")


def test_a_failure_stays_unticked_with_its_cause():
    text = draft_of(facts_of(BASE, submitting(FORK)), BLANK).text
    line = line_with("Docker Hub", text)
    assert line.startswith("- [ ]")
    assert "vendor/sglang" in line
    assert line_with("my reasoning", text).startswith("- [ ]")


def test_earlier_details_are_kept_and_heeded():
    exception = "Exception upstream-images: a new architecture"
    earlier = SignoffText(with_details(exception), "nvidia-owner")
    text = draft_of(facts_of(BASE, submitting(FORK)), earlier).text
    assert exception in parse_signoff(text).details
    assert "upstream-images: warn" in line_with("Docker Hub", text)


def test_a_draft_model_gets_its_golden_value_and_four_labels():
    files = project(aggregated(DRAFTING), row={"spec-decoding": "mtp"})
    text = draft_of(facts_of(files, submitting(files)), BLANK).text
    details = parse_signoff(text).details
    assert "at draft length 3: 2.8" in details
    assert "example/Demo-FP8" in line_with("- Draft:", details)
    for label in ("Stored precision", "Default handling", "Effective precision"):
        assert f"- {label}: TODO" in details
    assert line_with("each draft model", text).startswith("- [ ]")
    assert line_with("golden curve", text).startswith("- [x]")


def test_the_gates_form_counts_once_it_is_pasted():
    facts = facts_of(BASE, submitting(BASE))
    text = draft_of(facts, SignoffText("", "nvidia-owner")).text
    assert text == draft_of(facts, BLANK).text
    assert text.startswith(OPENING)
    assert is_signoff(text, "nvidia-owner")
    assert not is_signoff(f"Copy this:\n\n````\n{text}````\n", "nvidia-owner")


def test_the_login_comes_from_an_earlier_signature():
    text = draft_of(facts_of(BASE, submitting(BASE)), SignoffText(with_details("Hi"), "")).text
    assert parse_signoff(text).signature == "nvidia-owner"


@pytest.mark.parametrize(
    ("topic", "box"),
    [
        ({}, "- [x]"),
        ({"engines": ["vllm"]}, "- [ ]"),
        ({"partial": True}, "- [ ]"),
        ({"checks": ["metrics"]}, "- [ ]"),
    ],
    ids=["proved", "other engine", "partly", "nothing judged"],
)
def test_only_what_a_check_proved_is_ticked(topic, box):
    policy = policy_with("checklist", topics={"architecture": topic})
    text = draft_of(facts_of(BASE, submitting(BASE), policy=policy), BLANK).text
    assert line_with("architecture is intact", text).startswith(box)


def test_a_note_cannot_be_ended_from_inside():
    text = f"- [ ] Evals pass {note('a --> b ---> c <!--> d')}"
    assert left_in(text) == ["Evals pass"]


def test_a_url_does_not_go_with_a_clone(capsys):
    ran = run(capsys, "draft", "https://github.com/example/bench/pull/7", "--base", "main")
    assert ran.code == 2
    assert "either a URL" in ran.err


def test_a_waiver_is_linked_and_left_to_the_signer():
    script = "benchmarks/multi_node/srt-slurm-recipes/configs/fix.sh"
    waiver = f"""\
## What is patched
`{script}` changes one bound in the scheduler.
## Why the image cannot run this
It rejects the context length of this model.
## Upstream link
https://github.com/sgl-project/sglang/pull/1
## Removal plan
Drop it with the next release of the image.
"""
    patch = "sed -i s/a/b/ /sgl-workspace/sglang/python/sglang/scheduler.py\n"
    files = {script: patch, "docs/waiver/42.md": waiver}
    head = project(aggregated(setup_script="fix.sh"), files=files)
    text = draft_of(facts_of(project(aggregated()), submitting(head)), BLANK).text
    assert "- Waiver: `docs/waiver/42.md`" in text
    assert "engine-patches: warn" in line_with("does not patch", text)
