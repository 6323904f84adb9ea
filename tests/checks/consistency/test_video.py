"""What a video point must be, on launches built by hand."""

import shlex

import pytest

from reviewbot.launch.model import Launch, Resolution
from reviewbot.location import Location
from reviewbot.unknown import unknown
from reviewbot_checks.consistency.changelog import unasked_video
from reviewbot_checks.consistency.video import video_findings
from tests.support.repo import CHANGELOG, MASTER, edited, facts_of, judge, submitting
from tests.support.video import VIDEO_CONFIG, submitting_video, with_video

FILES = with_video()
H3 = edited(FILES, MASTER, "model-prefix: clip", "model-prefix: h3")
REVISION, EMBED_CACHE = "VIDEO_RUNTIME_REVISION", "OMNI_DIFFUSION_PROMPT_EMBED_CACHE"
ADALN = """--cache-config '{"minimax_h3_adaln_cache": %s}'"""


def findings(engine="vllm", words="", env=None, files=FILES, recipe=None):
    facts = facts_of(files, files)
    point = facts.head.points_of(VIDEO_CONFIG)[0]
    given = {REVISION: "3d" * 20, EMBED_CACHE: "0"} | (env or {})
    env = {name: value for name, value in given.items() if value is not None}
    argv = (engine, "serve", "example/Clip", *shlex.split(words))
    launch = Launch("agg", engine, point.image, argv, env, Location("video.yaml", 1))
    resolution = Resolution(point, launches=(launch,), recipe=recipe)
    return list(video_findings(resolution, facts))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"env": {REVISION: "0" + "1" * 39}},
        {"engine": "sglang", "words": "--disable-conditioning-cache", "env": {EMBED_CACHE: None}},
        {"files": H3, "words": ADALN % "false"},
        {"words": "--cache-backend none --diffusion-attention-backend FLASH_ATTN"},
        {"files": edited(FILES, MASTER, ":v1.0.0@sha256", ":sha256")},
    ],
)
def test_a_sound_deployment(options):
    assert findings(**options) == []


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"env": {REVISION: None}}, REVISION),
        ({"env": {REVISION: "3d3d3d3"}}, REVISION),
        ({"env": {EMBED_CACHE: "1"}}, EMBED_CACHE),
        ({"env": {EMBED_CACHE: None}}, EMBED_CACHE),
        ({"engine": "sglang"}, "disable-conditioning-cache"),
        ({"engine": "sglang", "words": "--disable-conditioning-cache=false"}, "conditioning"),
        ({"files": H3}, "minimax_h3_adaln_cache"),
        ({"files": H3, "words": ADALN % "true"}, "minimax_h3_adaln_cache"),
        ({"files": edited(FILES, MASTER, "@sha256:" + "7c" * 32, "")}, "digest"),
        ({"files": edited(FILES, MASTER, "conc-list: [1]", "conc-list: [2]")}, "concurrency 1"),
        ({"files": edited(FILES, MASTER, "gpus: 2", "gpus: 16")}, "one node"),
        ({"recipe": {"services": [{"nodes": 2}]}}, "one node"),
    ],
)
def test_a_broken_rule_is_one_failure(options, words):
    (finding,) = findings(**options)
    assert finding.status == "fail"
    assert words in finding.message


def test_an_unknown_value_is_no_pass():
    (finding,) = findings(env={EMBED_CACHE: unknown("$(probe)")})
    assert finding.status == "unverified"


@pytest.mark.parametrize(
    "words",
    [
        "--quantization fp8",
        "--diffusion-kv-cache-dtype fp8",
        "--diffusion-attention-backend SAGE_ATTN",
        "--cache-backend tea_cache",
        "--lora-path /models/fast",
    ],
)
def test_what_the_draft_standard_forbids_is_held(words):
    (finding,) = findings(words=words)
    assert (finding.status, finding.needs_maintainer) == ("warn", True)


def test_an_entry_should_state_the_video_scenario():
    def warnings(head):
        return [finding.status for finding in unasked_video(facts_of(FILES, head))]

    def for_agents(head):
        return edited(head, CHANGELOG, "XXX\n", "XXX\n  scenario-type: [agentic-coding]\n")

    assert warnings(submitting_video(FILES)) == []
    assert warnings(submitting(FILES, VIDEO_CONFIG)) == ["warn"]
    assert warnings(for_agents(submitting(FILES, VIDEO_CONFIG))) == ["warn"]
    assert warnings(for_agents(submitting(FILES, "'*'"))) == []


def test_append_only_is_refused():
    result = judge("append-only", FILES, submitting_video(FILES, append_only=True))
    assert result.status == "fail"
    assert "video" in result.summary
