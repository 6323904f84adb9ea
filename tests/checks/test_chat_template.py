import pytest
import yaml

from tests.support.launches import multinode_project, project, submitted
from tests.support.repo import PROJECT, RECIPE

SHARED = "configs/srt-recipes/fixed-sequence-multi.yaml"
MTP = {"speculative-algorithm": "EAGLE", "speculative-num-steps": 3}


def check(benchmark, args=MTP, script=None):
    client = {"type": "custom", "command": "bash /infmax-workspace/benchmarks/fixed.sh"}
    files = {
        SHARED: yaml.safe_dump({"benchmark": client | benchmark}),
        "benchmarks/fixed.sh": script,
    }
    made = multinode_project("sglang", {"decode": {"args": args}}, files=files)
    return submitted("chat-template", made)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--use-chat-template", "pass"),
        ("--use-chat", "pass"),
        ("--dsv4", "pass"),
        ("--backend=openai-chat", "pass"),
        ("--backend openai-chat --backend vllm", "fail"),
        ("--endpoint /v1/completions", "fail"),
        ("--result-filename use-chat-template", "fail"),
        ("", "fail"),
    ],
)
def test_a_client_command(options, status):
    assert check({"command": f"python3 bench.py {options}"}).status == status


@pytest.mark.parametrize(
    ("switch", "status"), [({}, "pass"), ({"use_chat_template": False}, "fail")]
)
def test_the_client_of_srt_slurm(switch, status):
    assert check({"type": "sa-bench", **switch}).status == status


@pytest.mark.parametrize(
    ("value", "script", "status"),
    [
        ("true", None, "pass"),
        ("false", 'on="${USE_CHAT_TEMPLATE:-true}"', "fail"),
        (None, 'on="${USE_CHAT_TEMPLATE:-true}"', "pass"),
        (None, ': "${USE_CHAT_TEMPLATE:=false}"', "fail"),
        (None, "bench --use-chat-template", "pass"),
        (None, "bench # --use-chat-template", "unverified"),
        (None, None, "unverified"),
    ],
)
def test_a_client_script(value, script, status):
    assert check({"env": {"USE_CHAT_TEMPLATE": value}}, script=script).status == status


def test_the_launcher_binds_the_template_for_a_single_node():
    assert submitted("chat-template", project("sglang", MTP)).status == "pass"


def test_raw_prompts_are_fine_without_a_draft():
    assert check({"command": "python3 bench.py"}, args={}).status == "na"


@pytest.mark.parametrize(("flag", "status"), [("", "unverified"), ("--use-chat-template", "pass")])
def test_an_unknown_server_matters_only_with_raw_prompts(flag, status):
    assert check({"command": f"python3 bench.py {flag}"}, {"config": "x.yaml"}).status == status


def test_agentic_replay_needs_no_launch_to_pass():
    assert submitted("chat-template", PROJECT | {RECIPE: None}).status == "pass"
