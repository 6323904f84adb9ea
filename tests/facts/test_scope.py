from reviewbot.facts.files import untraced_files
from reviewbot.facts.scope import affected, launch_changes
from tests.support.repo import MASTER, PROJECT, RECIPE, edited, facts_of, submitting

SHARED = "configs/srt-recipes/agentic.yaml"


def scope(head):
    return [(item.point.label, item.submitted) for item in affected(facts_of(PROJECT, head))]


def differences(head):
    (change,) = launch_changes(facts_of(PROJECT, head))
    found = (each.difference for each in change.changed)
    return [(one.kind, one.name, one.before, one.after, str(one.where)) for one in found]


def test_an_entry_a_recipe_or_the_changelog_submits_a_config():
    everything = [("tp8 c4", True), ("tp8 c8", True)]
    assert scope(edited(PROJECT, MASTER, "v1.0.0", "v1.1.0")) == everything
    assert scope(edited(PROJECT, RECIPE, "0.85", "0.9")) == everything
    assert scope(submitting(PROJECT)) == everything


def test_a_shared_file_only_reaches_it():
    head = {**PROJECT, SHARED: PROJECT[SHARED] + "environment: {SHARED: '1'}\n"}
    assert scope(head) == [("tp8 c4", False), ("tp8 c8", False)]


def test_comments_and_documents_affect_nothing():
    head = {**PROJECT, SHARED: "# A remark.\n" + PROJECT[SHARED], "README.md": "Hello"}
    assert scope({**head, MASTER: "# A remark.\n" + PROJECT[MASTER]}) == []


def test_a_difference_is_said_once_with_the_line_that_sets_it():
    assert differences(edited(PROJECT, RECIPE, "0.85", "0.9")) == [
        ("argument", "--mem-fraction-static", "0.85", "0.9", f"{RECIPE}:12")
    ]
    assert differences(edited(PROJECT, MASTER, "v1.0.0", "v1.1.0")) == [
        ("point", "image", "lmsysorg/sglang:v1.0.0", "lmsysorg/sglang:v1.1.0", f"{MASTER}:2")
    ]


def test_reordered_arguments_are_no_change():
    one, other = "        tensor-parallel-size: 8\n", "        mem-fraction-static: 0.85\n"
    assert (
        launch_changes(facts_of(PROJECT, edited(PROJECT, RECIPE, one + other, other + one))) == ()
    )


def test_points_are_added_and_removed_one_concurrency_at_a_time():
    (change,) = launch_changes(facts_of(PROJECT, edited(PROJECT, MASTER, "[4, 8]", "[8, 16]")))
    assert ([r.conc for r in change.added], [r.conc for r in change.removed]) == ([16], [4])
    assert change.changed == ()


def test_a_benchmark_file_that_no_point_reads_is_reported():
    stray = "benchmarks/single_node/agentic/stray.sh"
    head = {**edited(PROJECT, RECIPE, "0.85", "0.9"), stray: "true", "benchmarks/README.md": "Hi"}
    assert untraced_files(facts_of(PROJECT, head)) == {stray: "idle"}


def test_a_row_that_starts_drafting_continues_its_points():
    head = edited(PROJECT, MASTER, "{tp: 8,", "{tp: 8, spec-decoding: mtp,")
    (change,) = launch_changes(facts_of(PROJECT, head))
    assert (change.added, change.removed, len(change.kept)) == ((), (), 2)


def test_what_no_variant_fits_is_said_alike_for_every_point():
    variants = "".join(f"override_c{n}: {{benchmark: {{env: {{CONC: '{n}'}}}}}}\n" for n in (4, 8))
    head = edited(PROJECT, RECIPE, "override_all: {}\n", variants)
    head = edited(head, RECIPE, "tensor-parallel-size: 8", "tensor-parallel-size: 4")
    (reason,) = {gap.reason for item in affected(facts_of(PROJECT, head)) for gap in item.head.gaps}
    assert reason.startswith(f"no variant of `{RECIPE}` fits")
