"""What is held, what is only a warning, and what is neither."""

import pytest

from reviewbot.maintenance.doctor import diagnose
from reviewbot.policy.load import load_policy
from tests.support.november import (
    CHANGELOG,
    CONFIG,
    MASTER,
    PATCH,
    RECIPE,
    RUNNERS,
    SETUP,
    SPLIT,
    SPLIT_RECIPE,
    WORLD,
    holds,
    problems,
    resolution,
    verdict,
    with_script,
)
from tests.support.repo import edited, facts_of

PLUGGED = edited(WORLD, RECIPE, "  roles:", "  plugins: [quick]\n  roles:")


def policy_with(text):
    return load_policy(None, lambda _: text.encode())


def test_a_key_that_the_base_has_is_one_warning_which_doctor_lists():
    (warning,) = problems(verdict(PLUGGED, edited(PLUGGED, MASTER, "[4, 8]", "[4, 8, 16]"), CONFIG))
    assert (warning.needs_maintainer, len(warning.points)) == (False, 3)
    assert warning.origin == "target"
    results = {each.id: each for each in diagnose(facts_of(PLUGGED, PLUGGED, audit=True), None)}
    assert "`plugins`" in results["coverage"].summary


def test_another_value_of_that_key_is_held_again():
    assert holds(verdict(PLUGGED, edited(PLUGGED, RECIPE, "quick", "quicker"), CONFIG))


def test_a_key_is_new_to_a_config_although_its_neighbour_has_it():
    base = edited(WORLD, MASTER, "  disagg: true\n", "  disagg: true\n  overlay: x\n")
    head = edited(base, MASTER, "  multinode: false\n", "  multinode: false\n  overlay: x\n")
    (hold,) = holds(verdict(base, head, CONFIG))
    assert hold.configs == [CONFIG]


@pytest.mark.parametrize(("standing", "is_change"), [("inert", False), ("compared", True)])
def test_the_entry_that_a_hold_names_settles_it(standing, is_change):
    (hold,) = holds(verdict(WORLD, PLUGGED, CONFIG))
    assert "`plugins: inert` (or `compared`) under `coverage.keys.recipe`" in hold.fix
    policy = policy_with(f"coverage: {{keys: {{recipe: {{plugins: {standing}}}}}}}")
    found = verdict(WORLD, PLUGGED, CONFIG, policy=policy)
    assert (problems(found), bool(found.changes)) == ([], is_change)


def test_the_entry_for_a_file_settles_it_until_a_launch_reads_it():
    policy = policy_with("coverage: {files: {/lib/x: inert}}")
    assert "`/lib/x: inert`" in holds(verdict(WORLD, WORLD | {"lib/x": PATCH}))[0].fix
    assert not problems(verdict(WORLD, WORLD | {"lib/x": PATCH}, policy=policy))
    base = with_script(". lib/x\n") | {"lib/x": "true\n"}
    assert verdict(base, base | {"lib/x": PATCH}, policy=policy).status == "fail"


@pytest.mark.parametrize(
    ("path", "old", "new", "named"),
    [
        (MASTER, "framework: sglang", "framework: comet", "comet"),
        (MASTER, "agentic-coding", "speech", "speech"),
        (SPLIT_RECIPE, "{set_visible_devices: true}", "comet", "comet"),
    ],
)
def test_an_unknown_kind_is_one_hold_that_the_other_checks_point_to(path, old, new, named):
    head, config = edited(WORLD, path, old, new), SPLIT if path == SPLIT_RECIPE else CONFIG
    found = verdict(WORLD, head, config)
    (hold,) = problems(found)
    assert hold.needs_maintainer
    assert named in hold.message
    assert not resolution(head, config).launches
    (patches,) = (result for result in found.results if result.id == "engine-patches")
    assert (patches.status, patches.findings) == ("warn", ())
    assert "`coverage`" in patches.summary


def test_a_point_of_an_unknown_kind_is_held_at_every_submission():
    files = edited(WORLD, MASTER, "framework: sglang", "framework: comet")
    assert holds(verdict(files, files, CONFIG))


@pytest.mark.parametrize(
    ("path", "old", "new", "named"),
    [
        (SPLIT_RECIPE, "type: vllm-router", "type: shortcut", "shortcut"),
        (SPLIT_RECIPE, "type: generic", "type: oracle", "oracle"),
        (SPLIT_RECIPE, "mooncake_master", "answer-cache", "answer-cache"),
        (SPLIT_RECIPE, "mooncake_master", "bash, /configs/vllm-router.sh, etcd", "own code"),
        (SPLIT_RECIPE, "  type: generic", "  container: someone/store:1", "someone/store"),
        (SPLIT_RECIPE, "benchmark:", "benchmark:\n  command: ./mine", "replaces the harness"),
        (SPLIT_RECIPE, "benchmark:", "benchmark:\n  container_image: me/client:1", "me/client"),
        (SPLIT_RECIPE, "dynamo:", "host_setup: {commands: [overclock]}\ndynamo:", "host_setup"),
        (SPLIT_RECIPE, "dynamo:", "post_eval: {command: echo 1}\ndynamo:", "command"),
        (SPLIT_RECIPE, "dynamo:", "extra_mount: ['/data/x:/configs']\ndynamo:", "hides"),
        (SPLIT_RECIPE, "cpu-bind: none", "bcast: /usr/bin/x", "bcast"),
        (SPLIT_RECIPE, "AIPERF_HTTP_TCP_USER_TIMEOUT", "AIPERF_WARMUP_ALL", "measured"),
        (SPLIT_RECIPE, "AIPERF_HTTP_TCP_USER_TIMEOUT: '900'", "PYTHONPATH: /x", "measured"),
        (MASTER, "name: mooncake", "name: magic", "magic"),
        (MASTER, "WARM=1", "DURATION=60", "DURATION=60"),
        (MASTER, "WARM=1", "MODEL=me/Small", "me/Small"),
        (MASTER, "WARM=1", "MODEL_PATH=/data/small", "/data/small"),
        (MASTER, "WARM=1", "AIPERF_EXPERIMENTAL_FAST=1", "measured"),
        (RUNNERS, "CARDS: '@fabric.cards'", "AIPERF_EXPERIMENTAL_FAST: '1'", "measured"),
        (RUNNERS, "dir: Split-FP8", "dir: Split-FP4", "Split-FP4"),
        (RUNNERS, "runners/srt-slurm/hooks/far/setup.sh", "docs/guide.md", "bare host"),
        (RUNNERS, "--container-writable", "--container-entrypoint", "container-entrypoint"),
        (
            f"{SETUP}/vllm-router.sh",
            "set -u",
            f"source /infmax-workspace/{CHANGELOG} || :",
            "traced",
        ),
        ("infx/bench/agentic.py", "3600", "60", "harness"),
        ("benchmarks/runtime_settings.sh", "600", "700", "harness"),
        ("runners/srt-slurm/hooks/far/setup.sh", "true", "overclock", "harness"),
    ],
)
def test_these_are_held(path, old, new, named):
    found = verdict(WORLD, edited(WORLD, path, old, new), SPLIT)
    assert any(named in hold.message for hold in holds(found))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("docs/guide.md", "A", "The"),
        (
            "infx/bench/agentic.py",
            "SECONDS = 3600",
            '"""The client."""\nSECONDS = 3600  # An hour.',
        ),
        ("utils/tools/report.py", "print()", "print()  # Nothing yet."),
        ("benchmarks/runtime_settings.sh", "export", "# Ten minutes.\nexport"),
        (f"{SETUP}/vllm-router.sh", "set -u", "# The router.\nset -u"),
        (SPLIT_RECIPE, "roles:", "# Two roles.\nroles:"),
        (RUNNERS, "[node-1]", "[node-1, node-2]"),
        (RUNNERS, "        weights:", "        spare: {path: /spare}\n        weights:"),
        (
            RUNNERS,
            "        Split-FP8:",
            "        Other: {root: weights, dir: Else}\n        Split-FP8:",
        ),
        (RUNNERS, "clusters:", "clusters:\n  unused: {anything: 1}"),
        (RECIPE, "  roles:", "  health_check: {max_attempts: 9}\n  roles:"),
        (MASTER, "{tp: 8,", "{tp: 8, power: true,"),
    ],
)
def test_these_change_no_launch_and_raise_nothing(path, old, new):
    found = verdict(WORLD, edited(WORLD, path, old, new))
    assert (problems(found), found.changes) == ([], ())


@pytest.mark.parametrize("setting", ["AIPERF_FAILED_REQUEST_THRESHOLD: '0.1'", "NCCL_DEBUG: WARN"])
def test_a_client_variable_that_changes_no_measurement_is_not_held(setting):
    head = edited(WORLD, SPLIT_RECIPE, "AIPERF_HTTP_TCP_USER_TIMEOUT: '900'", setting)
    assert not holds(verdict(WORLD, head, SPLIT))


def test_a_script_that_nothing_names_only_warns():
    (warning,) = problems(verdict(WORLD, WORLD | {f"{SETUP}/later.sh": PATCH}))
    assert (warning.status, warning.needs_maintainer) == ("warn", False)


ENDLESS = "i=0; while [ $i -lt 9999 ]; do i=$((i+1)); done\n"


@pytest.mark.parametrize(
    ("rest", "path", "expected"),
    [
        ("", f"{SETUP}/prepare.sh", "unverified"),
        ("source /configs/late.sh\n", f"{SETUP}/late.sh", "unverified"),
        ('for f in "$HERE"/lib/*; do . $f; done\n', "lib/new", "unverified"),
        ("python3 -c 'import helper'\n", "lib/helper.py", "unverified"),
        ("source /configs/late.sh\n", "configs/srt-recipes/agentic.yaml", "warn"),
    ],
)
def test_a_gap_is_inherited_only_while_the_unread_code_is_unchanged(rest, path, expected):
    base = with_script(ENDLESS + rest) | {f"{SETUP}/late.sh": "true\n"}
    head = base | {path: base.get(path, "") + "environment: {A: '1'}\n"}
    assert verdict(base, head, checks=["engine-patches"]).results[0].status == expected


@pytest.mark.parametrize(
    "head",
    [
        edited(WORLD, MASTER, "demo/sglang/b200-fp8", "demo/nowhere"),
        edited(WORLD, RECIPE, "      nodes", "    nodes"),
        WORLD | {CHANGELOG: WORLD[CHANGELOG] + "- config-keys: [x]\n description: [y]\n"},
    ],
)
def test_one_cause_is_one_finding_and_still_blocks_every_check(head):
    head = edited(
        head,
        MASTER,
        "      - {tp: 8,",
        "      - {tp: 8, conc-list: [2], srt-recipe: agentic.yaml}\n      - {tp: 8,",
    )
    found = verdict(WORLD, head, None if head[CHANGELOG] != WORLD[CHANGELOG] else CONFIG)
    assert problems(found) == problems(found, "consistency")
    assert [one.status for one in problems(found)] == ["fail"]
    (patches,) = (result for result in found.results if result.id == "engine-patches")
    assert (patches.blocks, patches.findings, found.notices) == (True, (), ())
