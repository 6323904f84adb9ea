"""Clusters, rows, Slurm's options and services as parts of a launch."""

import pytest

from tests.support.november import (
    CONFIG,
    MASTER,
    PATCH,
    RUNNERS,
    SCHEDULER,
    SPLIT,
    SPLIT_RECIPE,
    VIDEO,
    VIDEO_RECIPE,
    WORLD,
    problems,
    resolution,
    verdict,
    with_script,
)
from tests.support.projects import (
    DRAFTING,
    aggregated,
    disaggregated,
    multi_node,
    project,
    submitted,
)
from tests.support.repo import edited, judge, submitting

LAYERS = [
    ("benchmarks/runtime_settings.sh", "export ", "export LEVEL=0 "),
    (RUNNERS, "    models:", "    env: {LEVEL: 1}\n    models:"),
    (RUNNERS, "{CARDS:", "{LEVEL: 2, CARDS:"),
    (MASTER, "WARM=1", "LEVEL=3"),
    (SPLIT_RECIPE, "{OWN:", "{LEVEL: 4, OWN:"),
    (SPLIT_RECIPE, "{SHARED:", "{LEVEL: 5, SHARED:"),
]


@pytest.mark.parametrize("count", range(1, len(LAYERS) + 1))
def test_later_layers_of_the_environment_win(count):
    files = WORLD
    for edit in LAYERS[:count]:
        files = edited(files, *edit)
    decode = resolution(files, SPLIT).launches[1]
    path, line = decode.variable_at("LEVEL")
    assert (decode.env["LEVEL"], path) == (str(count - 1), LAYERS[count - 1][0])
    assert "LEVEL" in files[path].splitlines()[line - 1]


def test_a_cluster_gives_its_fabric_and_what_its_preamble_exports():
    assert resolution(WORLD, SPLIT).launches[0].env["CARDS"] == "ib0,ib1"
    assert resolution(WORLD, CONFIG).launches[0].env["SCRATCH"] == "/tmp/job"


def test_every_cluster_behind_a_label_is_judged():
    base = edited(WORLD, RUNNERS, "b200: [b200-lab_0]", "b200: [b200-lab_0, b200-far_0]")
    assert [one.launcher for one in resolution(base, VIDEO).launches] == ["b200-lab", "b200-far"]
    head = edited(base, RUNNERS, "{CARDS:", "{LD_PRELOAD: /data/fast.so, CARDS:")
    assert VIDEO in problems(verdict(base, head), "engine-patches")[0].configs


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (RUNNERS, ": /cache", f": {SCHEDULER}"),
        (
            RUNNERS,
            "mounts: {/data/cache: /cache}",
            f"workspace-mounts: {{docs/guide.md: {SCHEDULER}}}",
        ),
        (
            RUNNERS,
            "        fabric:",
            f"        volume-mounts: {{weights: {SCHEDULER}}}\n        fabric:",
        ),
        (RUNNERS, "export SCRATCH=/tmp/job", PATCH),
        (RUNNERS, "--container-writable", f"'--container-mounts=/x:{SCHEDULER}'"),
        (RUNNERS, "--container-writable", f"--container-mounts, '/x:{SCHEDULER}'"),
        (SPLIT_RECIPE, "cpu-bind: none", f"container-mounts: '/x:{SCHEDULER}'"),
        (SPLIT_RECIPE, "  type: generic", f"  preamble: {PATCH}"),
        (SPLIT_RECIPE, "[mooncake_master, --port=1]", f"[bash, -c, '{PATCH.strip()}; etcd']"),
        (
            SPLIT_RECIPE,
            "  type: generic",
            "  source: {git: 'https://github.com/me/vllm', rev: v1.0}",
        ),
        (
            VIDEO_RECIPE,
            "export LAST",
            "pip install git+https://github.com/me/vllm@v1.0; export LAST",
        ),
    ],
)
def test_a_patch_fails_wherever_it_is_written(path, old, new):
    (finding,) = problems(verdict(WORLD, edited(WORLD, path, old, new), checks=["engine-patches"]))[
        :1
    ]
    assert (finding.status, finding.where.path) == ("fail", path)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (MASTER, "WARM=1", "IMAGE=me/fork:1"),
        (MASTER, "WARM=1", "DECODE_IMAGE=me/fork:1"),
        (SPLIT_RECIPE, "cpu-bind: none", "container-image: 'me/fork:1'"),
        (RUNNERS, "--container-writable", "'--container-image=me/fork:1'"),
    ],
)
def test_a_swapped_image_is_judged(path, old, new):
    found = problems(verdict(WORLD, edited(WORLD, path, old, new), checks=["upstream-images"]))
    assert (found[0].status, "me/fork:1" in found[0].message) == ("fail", True)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (RUNNERS, "LAB: '1'", "LAB: '2'"),
        (RUNNERS, "[ib0, ib1]", "[ib0]"),
        (RUNNERS, "/data/weights", "/data/other"),
        (SPLIT_RECIPE, "--port=1", "--port=2"),
        (SPLIT_RECIPE, "cpu-bind: none", "cpu-bind: cores"),
    ],
)
def test_append_only_sees_clusters_and_services(path, old, new):
    head = submitting(
        edited(edited(WORLD, MASTER, "[4, 8]", "[4, 8, 16]"), path, old, new), append_only=True
    )
    assert judge("append-only", WORLD, head).status == "fail"


def test_the_launcher_binds_a_components_version_for_the_script_that_needs_it():
    found = resolution(WORLD, SPLIT)
    assert not found.gaps
    assert [one.target for one in found.effects if one.kind == "install"] == ["vllm-router==0.3.1"]


@pytest.mark.parametrize("name", ["SLURM_PROCID", "SRT_FRONTEND_PORT", "MODEL", "CONC", "TP"])
def test_what_the_job_sets_can_be_required_and_can_guard_a_patch(name):
    required = with_script(f'n={name}; [ -n "${{!n:-}}" ] || {{ echo unset >&2; exit 1; }}\n')
    assert not resolution(required, CONFIG).gaps
    guarded = with_script(f'[ -z "${name}" ] || {PATCH}')
    assert verdict(guarded, guarded, CONFIG).status == "fail"


def test_a_variable_that_nothing_sets_still_stops_a_script():
    (gap,) = resolution(
        with_script('[ -n "$NEVER_SET" ] || { echo NEVER_SET >&2; exit 1; }\n'), CONFIG
    ).gaps
    assert "NEVER_SET" in gap.reason


def test_a_script_is_also_read_as_the_frontend_runs_it():
    files = edited(
        WORLD, SPLIT_RECIPE, "  type: vllm-router", "  type: vllm-router\n  env: {PART: front}"
    )
    path = next(path for path in files if path.endswith("vllm-router.sh"))
    files |= {path: f'if [ "$PART" = front ]; then {PATCH}fi\n'}
    assert verdict(files, files, SPLIT).status == "fail"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("AIPERF_HTTP_TCP_USER_TIMEOUT", "DURATION"),
        ("AIPERF_HTTP_TCP_USER_TIMEOUT", "KV_OFFLOADING"),
        ("SHARED", "ROUTER_VERSION"),
        ("OWN", "KV_OFFLOAD_BACKEND_VERSION"),
    ],
)
def test_a_fragment_may_not_set_what_the_launcher_binds(old, new):
    (gap,) = resolution(edited(WORLD, SPLIT_RECIPE, old, new), SPLIT).gaps
    assert gap.broken
    assert new in gap.reason


def test_a_video_point_launches_what_follows_the_dashes():
    found = resolution(WORLD, VIDEO)
    (launch,) = found.launches
    assert launch.argv == ("vllm", "serve", "example/Film", "--num-gpus", "2")
    assert (launch.engine, launch.env["LAST"], launch.env["LAB"], found.gaps) == (
        "vllm",
        "1",
        "1",
        (),
    )


def test_a_video_service_without_an_engine_is_refused():
    (gap,) = resolution(edited(WORLD, VIDEO_RECIPE, " --, ", " "), VIDEO).gaps
    assert gap.broken


def test_a_server_binary_is_the_first_word():
    files = edited(WORLD, SPLIT_RECIPE, "connector: nixl", "vllm_serve_binary: vllm-rs")
    assert resolution(files, SPLIT).launches[0].argv[:2] == ("vllm-rs", "serve")


@pytest.mark.parametrize(
    "inputs", ['{"chat_template_kwargs": {"thinking": false}}', "enable_thinking:false"]
)
def test_requests_without_thinking_may_not_get_the_thinking_curve(inputs):
    recipe = aggregated(DRAFTING, benchmark={"env": {"AIPERF_EXTRA_INPUTS": inputs}})
    result = submitted("golden-al", project(recipe, row={"spec-decoding": "mtp"}))
    assert (result.status, "thinking_off" in result.summary) == ("fail", True)


def test_a_row_may_not_choose_the_other_half_of_the_curve():
    settings = {"additional-settings": ["THINKING_MODE=thinking_off"]}
    files = multi_node(disaggregated(DRAFTING), row={"spec-decoding": "mtp"}, decode=settings)
    (finding,) = submitted("golden-al", files).findings
    assert (finding.status, "simulates `thinking_off`" in finding.fix) == ("fail", True)


def test_the_multi_node_fixed_length_client_always_uses_the_chat_template():
    files = multi_node(disaggregated(DRAFTING), row={"spec-decoding": "mtp"}, fixed=True)
    command = "bash /infmax-workspace/benchmarks/multi_node/srt_fixed_sequence.sh"
    files["configs/srt-recipes/fixed-sequence-multi.yaml"] = (
        f"benchmark: {{type: custom, command: {command}}}"
    )
    assert submitted("chat-template", files).status == "pass"
