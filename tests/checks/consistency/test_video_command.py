"""A video server is judged as it starts, whatever wraps its command."""

import json

import pytest

from tests.support.november import (
    PATCH,
    SETUP,
    SPLIT,
    SPLIT_RECIPE,
    VIDEO,
    VIDEO_RECIPE,
    WORLD,
    codes,
    verdict,
)
from tests.support.repo import CHANGELOG, edited, submitting

WRITTEN = "vllm, serve, '{model_path}', --num-gpus, '{gpus_per_node}'"
SERVE = 'vllm serve "$1" --num-gpus "$2"'


def codes_of(words, files=WORLD):
    head = submitting(edited(files, VIDEO_RECIPE, WRITTEN, json.dumps(words)[1:-1]), VIDEO)
    head[CHANGELOG] += "  scenario-type: [video-generation]\n"
    return codes(verdict(WORLD, head))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"ulimit -n 4096; exec {SERVE}", []),
        (f"{PATCH}exec {SERVE}", ["engine-patches/edits-source"]),
        (f"{SERVE} --cache-backend tea_cache", ["consistency/limit"]),
        (f"OMNI_DIFFUSION_PROMPT_EMBED_CACHE=1 {SERVE}", ["consistency/limit"]),
        (f"unset OMNI_DIFFUSION_PROMPT_EMBED_CACHE; {SERVE}", ["consistency/missing-setting"]),
        (f"{SERVE} --num-gpus 4", ["consistency/row-mismatch"]),
        ('other-server "$1"', ["coverage/unlisted"]),
    ],
)
def test_a_wrapped_command(code, expected):
    arguments = ["{model_path}", "{gpus_per_node}"]
    assert codes_of(["bash", "-c", code, "bash", *arguments]) == expected
    files = WORLD | {f"{SETUP}/serve.sh": code + "\n"}
    assert codes_of(["bash", "/configs/serve.sh", *arguments], files) == expected


@pytest.mark.parametrize(("count", "expected"), [("2", []), ("8", ["consistency/row-mismatch"])])
def test_the_gpu_count_is_the_rows(count, expected):
    assert codes_of(["vllm", "serve", "{model_path}", "--num-gpus", count]) == expected


def test_another_service_cannot_borrow_the_harnesss_command():
    command = "python3, -m, infx.bench, video, serve]\n  args: [--, ./mine"
    head = edited(WORLD, SPLIT_RECIPE, "mooncake_master, --port=1", command)
    assert codes(verdict(WORLD, head, SPLIT, ["coverage"])) == ["coverage/unlisted"]
