"""What the changelog must say of a change, and how."""

import pytest

from reviewbot_checks.coverage import unknown_entry_keys
from tests.support.projects import aggregated, project
from tests.support.repo import (
    CHANGELOG,
    CONFIG,
    MASTER,
    PROJECT,
    RECIPE,
    edited,
    facts_of,
    judge,
    submitting,
)

OTHER = "demo-fp8-b200-sglang-small"
SHARED = "configs/srt-recipes/agentic.yaml"
SMALL = PROJECT[MASTER].replace(CONFIG, OTHER).replace("[4, 8]", "[1]")
TWO = PROJECT | {MASTER: PROJECT[MASTER] + SMALL}
RETUNED = edited(PROJECT, RECIPE, "0.85", "0.9")
FILED = PROJECT | {"perf-changelog/README.md": "One file each.\n"}
ENTRY = f"config-keys: [{CONFIG}]\ndescription: [Retune]\n"


def with_fields(files, *fields, config=CONFIG):
    head = submitting(files, config)
    return head | {CHANGELOG: head[CHANGELOG] + "".join(f"  {field}\n" for field in fields)}


def retiring(files, config, *fields):
    return with_fields(files, "retired: true", *fields, config=config)


def only_finding(base, head, check="consistency", **options):
    (finding,) = judge(check, base, head, **options).findings
    return finding


def passes(base, head, **options):
    return judge("consistency", base, head, **options).status == "pass"


@pytest.mark.parametrize(
    "head",
    [
        RETUNED,
        edited(PROJECT, MASTER, "[4, 8]", "[4, 8, 16]"),
        edited(PROJECT, MASTER, "[4, 8]", "[4, 16]"),
        TWO,
        with_fields(RETUNED, "scenario-type: [fixed-seq-len]"),
    ],
    ids=["retuned", "gains a point", "swaps a point", "new config", "another scenario"],
)
def test_a_changed_launch_that_no_entry_names_fails(head):
    finding = only_finding(PROJECT, head)
    assert (finding.status, finding.owner) == ("fail", "consistency")
    assert "no new changelog entry" in finding.message
    assert ("scenario-type" in finding.fix) == (head[CHANGELOG] != PROJECT[CHANGELOG])


def test_an_entry_settles_it_and_an_audit_needs_none():
    assert passes(PROJECT, with_fields(RETUNED, "scenario-type: [agentic-coding]", config="demo-*"))
    assert passes(PROJECT, RETUNED, audit=True)


def test_a_launch_that_is_only_reached_warns():
    head = edited(PROJECT, SHARED, "benchmark:", "environment: {A: b}\nbenchmark:")
    finding = only_finding(PROJECT, head)
    assert (finding.status, finding.needs_maintainer) == ("warn", False)


@pytest.mark.parametrize(
    "head",
    [
        edited(PROJECT, RECIPE, "base:", "# A remark.\nbase:"),
        edited(PROJECT, MASTER, "agentic.yaml", "new.yaml")
        | {RECIPE: None, RECIPE.replace("agentic", "new"): PROJECT[RECIPE]},
        edited(PROJECT, MASTER, "b200-fp8", "moved")
        | {RECIPE: None, RECIPE.replace("b200-fp8", "moved"): PROJECT[RECIPE]},
        edited(PROJECT, MASTER, CONFIG, OTHER),
        edited(PROJECT, MASTER, "  multinode:", "  kv-p2p-transfer: nixl\n  multinode:"),
        edited(PROJECT, RECIPE, "  roles:", "  health_check: {max_attempts: 9}\n  roles:"),
    ],
    ids=["comment", "recipe renamed", "folder renamed", "key renamed", "label", "health check"],
)
def test_what_changes_no_launch_needs_no_entry(head):
    assert passes(PROJECT, head)


def test_a_renamed_recipe_that_also_changes_needs_an_entry():
    moved = {RECIPE: None, RECIPE.replace("agentic", "new"): RETUNED[RECIPE]}
    head = edited(PROJECT, MASTER, "agentic.yaml", "new.yaml") | moved
    assert only_finding(PROJECT, head).status == "fail"


def test_a_setup_script_may_be_renamed_but_not_replaced():
    def with_script(name, text="pip install nixl==1.0\n"):
        script = {f"benchmarks/multi_node/srt-slurm-recipes/configs/{name}": text}
        return project(aggregated(setup_script=name), files=script)

    assert passes(with_script("a.sh"), with_script("b.sh"))
    assert not passes(with_script("a.sh"), with_script("b.sh", "pip install nixl==2.0\n"))


def test_removing_a_config_or_a_scenario_needs_an_entry_and_a_point_only_warns():
    assert only_finding(TWO, PROJECT).status == "fail"
    assert only_finding(PROJECT, edited(PROJECT, MASTER, "[4, 8]", "[4]")).status == "warn"
    row = "{tp: 8, conc-list: [4], srt-recipe: agentic.yaml}"
    scenario = f"    fixed-seq-len:\n    - {{isl: 8192, osl: 1024, search-space: [{row}]}}\n"
    both = PROJECT | {MASTER: PROJECT[MASTER] + scenario}
    assert "a scenario of" in only_finding(both, PROJECT).message
    assert passes(both, submitting(PROJECT))


def test_a_retirement_passes():
    assert passes(TWO, retiring(PROJECT, OTHER))
    assert passes(TWO, retiring(PROJECT, "demo-*-small"))
    assert passes(TWO, with_fields(RETUNED, f"retired-keys: [{OTHER}]"))


@pytest.mark.parametrize(
    ("head", "words"),
    [
        (retiring(TWO, OTHER), "still have it"),
        (retiring(edited(TWO, MASTER, "[1]", "[1, 2]"), OTHER), "still have it"),
        (retiring(PROJECT, "demo-*"), "still have it"),
        (with_fields(TWO, f"retired-keys: [{OTHER}]"), "still have it"),
        (retiring(TWO, "never-there"), "no such config"),
        (retiring(PROJECT, OTHER, "scenario-type: [agentic-coding]"), "`scenario-type`"),
        (retiring(PROJECT, OTHER, "evals-only: true"), "`evals-only`"),
        (submitting(PROJECT, OTHER), "matches no config"),
        (with_fields(PROJECT, "retired: 'no'", config=OTHER), "matches no config"),
    ],
)
def test_a_false_retirement_is_one_failure(head, words):
    finding = only_finding(TWO, head)
    assert finding.status == "fail"
    assert words in finding.message
    assert "retired" in finding.message + finding.fix


def test_an_append_only_pull_request_retires_nothing():
    head = with_fields(PROJECT, "append-only: true", f"retired-keys: [{OTHER}]")
    assert "retires configs" in only_finding(TWO, head, "append-only").message


@pytest.mark.parametrize(
    ("link", "number", "is_allowed"),
    [
        ("https://example.invalid/pull/42", 42, True),
        ("https://example.invalid/pull/XXX", 42, True),
        ("XXX", 42, True),
        ("https://example.invalid/pull/41", None, True),
        ("https://example.invalid/pull/41", 42, False),
        ("https://example.invalid/pull/420", 42, False),
        ("https://example.invalid/issues/42", 42, False),
        ("later", None, False),
        ("", 42, False),
    ],
)
def test_a_new_entry_links_its_own_pull_request(link, number, is_allowed):
    head = edited(submitting(RETUNED), CHANGELOG, "XXX", link)
    findings = judge("consistency", PROJECT, head, number=number).findings
    said = [(each.status, "pr-link" in each.message) for each in findings]
    assert said == ([] if is_allowed else [("fail", True)])


def test_fields_that_exclude_each_other():
    assert not passes(PROJECT, with_fields(RETUNED, "no-evals: true", "eval-min-prefill-ep: 8"))
    assert passes(PROJECT, with_fields(RETUNED, "no-evals: true", "all-evals: false"))


@pytest.mark.parametrize(
    ("files", "number", "status"),
    [
        ({"42.yaml": ENTRY}, 42, "pass"),
        ({"41.yaml": ENTRY}, None, "pass"),
        ({"41.yaml": ENTRY}, 42, "fail"),
        ({"42.yml": ENTRY}, 42, "fail"),
        ({"42.yaml": ENTRY, "43.yaml": ENTRY}, 42, "fail"),
        ({"42.yaml": ENTRY, "43.yaml": ENTRY}, None, "fail"),
        ({"42.yaml": f"- {{config-keys: [{CONFIG}], description: [Retune]}}"}, 42, "fail"),
        ({"42.yaml": f"config-keys: [{CONFIG}]"}, 42, "fail"),
        ({"42.yaml": ""}, 42, "fail"),
    ],
)
def test_a_pull_requests_own_file(files, number, status):
    head = FILED | RETUNED | {f"perf-changelog/{name}": text for name, text in files.items()}
    result = judge("consistency", FILED, head, number=number)
    assert (result.status, len(result.findings)) == (status, status != "pass")


def test_the_list_and_the_folder_are_not_mixed():
    own = {"perf-changelog/42.yaml": ENTRY}
    assert "both" in only_finding(FILED, submitting(FILED) | own).message
    assert only_finding(FILED, submitting(FILED)).status == "warn"
    assert only_finding(PROJECT, PROJECT | own).status == "warn"


@pytest.mark.parametrize("text", [None, ENTRY.replace("Retune", "Reworded")])
def test_another_pull_requests_file_is_history(text):
    base = FILED | {"perf-changelog/1.yaml": ENTRY}
    assert "may only grow" in only_finding(base, base | {"perf-changelog/1.yaml": text}).message


@pytest.mark.parametrize(
    ("tail", "line"),
    [
        (f"\n  - config-keys: [{CONFIG}]\n    description: [x]\n    pr-link: XXX\n", 5),
        (f"\n- config-keys: [{CONFIG}]\n description: [x]\n", 6),
        (f"\n  config-keys: [{CONFIG}, demo-*]\n  description: [x]\n  pr-link: XXX\n", 5),
        ("\n- a remark\n", 5),
        (f"\n- config-keys: {CONFIG}\n", 5),
    ],
    ids=["indented", "one key outdented", "no dash", "no mapping", "no list"],
)
def test_a_broken_changelog_is_one_finding_with_its_line(tail, line):
    finding = only_finding(PROJECT, RETUNED | {CHANGELOG: PROJECT[CHANGELOG] + tail})
    assert (finding.status, finding.where) == ("fail", (CHANGELOG, line))


def test_only_new_entries_have_unknown_keys():
    base = with_fields(PROJECT, "colour: red")
    head = with_fields(base, "no-evals: true", "skip-sweep: true")
    assert list(unknown_entry_keys(facts_of(base, head))) == [("skip-sweep", (CHANGELOG, 14))]


def test_an_unknown_key_of_a_new_entry_is_held():
    held = only_finding(PROJECT, with_fields(RETUNED, "skip-canary: true"), "coverage")
    assert held.needs_maintainer
    assert "`skip-canary`" in held.message
