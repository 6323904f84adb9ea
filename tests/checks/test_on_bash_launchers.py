"""The same rules where a bash script starts the server."""

import pytest

from tests.support.launches import model_list, said, submitted
from tests.support.repo import edited, judge, told
from tests.support.scripts import LIBRARY, SCRIPT, project


def python_edit(statement, find='hf_hub_download(repo_id="$MODEL", filename="config.json")'):
    return f"""python3 - <<PY
import json
from huggingface_hub import hf_hub_download
path = {find}
config = json.load(open(path))
# num_hidden_layers stays as it is.
print(config["num_hidden_layers"])
{statement}
json.dump(config, open(path, "w"))
PY"""


@pytest.mark.parametrize(
    ("before", "flags"),
    [
        ("""printf -v O '{"index_topk_freq": %d}' 4""", '--hf-overrides "$O"'),
        ("echo 'hf_overrides: {num_hidden_layers: 8}' > /tmp/s.yaml", "--config /tmp/s.yaml"),
        (
            """A=(); if nvidia-smi | grep -q B200; then
            A=(--block-size 64 --hf-overrides '{"index_topk_freq": 4}' --enforce-eager); fi""",
            '"${A[@]}"',
        ),
        (python_edit('config["num_experts_per_tok"] = 4'), ""),
        (python_edit('config["text_config"].update(index_topk_freq=4)'), ""),
        (python_edit('config["num_experts"] //= 2', find='"/data/demo/config.json"'), ""),
        ("""sed -i 's/"num_experts_per_tok": 8/"num_experts_per_tok": 4/' /m/config.json""", ""),
        ("jq '.num_hidden_layers = 8' /m/config.json > /tmp/c && mv /tmp/c /m/config.json", ""),
        ("""echo '{"n_routed_experts": 8}' > /models/demo/config.json""", ""),
    ],
)
def test_removing_computation_fails(before, flags):
    result = submitted("architecture", project(before, flags))
    assert result.status == "fail", said(result)
    assert result.findings[0].where.path == SCRIPT


@pytest.mark.parametrize(
    "before",
    [
        """# --hf-overrides '{"index_topk_freq": 4}'""",
        python_edit('config["max_position_embeddings"] = 1048576'),
        """echo '{"protocol": "rdma"}' > /tmp/store/config.json""",
        "jq .num_hidden_layers /models/demo/config.json > /tmp/layers",
        "cp /models/demo/config.json /models/view/config.json",
    ],
)
def test_look_alikes_pass(before):
    result = submitted("architecture", project(before))
    assert result.status == "pass", said(result)


@pytest.mark.parametrize(
    "before",
    [
        python_edit('config["model_type"] = "other"'),
        "curl -o /models/demo/config.json https://example.invalid/config.json",
    ],
)
def test_an_edit_of_unknown_effect_warns(before):
    result = submitted("architecture", project(before))
    assert result.status == "warn", said(result)


@pytest.mark.parametrize(
    ("benchmarked", "evaluated", "status"),
    [
        ("A='--max-model-len 9000'", "A='--max-model-len 16384'", "pass"),
        (
            "A='-sc.rejection_sample_method synthetic -sc.synthetic_acceptance_length 2'",
            ":",
            "pass",
        ),
        ("A='--kv-cache-dtype fp8'", ":", "warn"),
        (":", "export VLLM_USE_DEEP_GEMM=0", "warn"),
        ("export VLLM_ROCM_QUICK_REDUCE_QUANTIZATION=INT4", ":", "fail"),
    ],
)
def test_evals_test_the_benchmarked_server(benchmarked, evaluated, status):
    before = f'if [ "$EVAL_ONLY" = true ]; then {evaluated}; else {benchmarked}; fi'
    files = project(before, "$A") | model_list()
    result = submitted("architecture", files)
    assert result.status == status, said(result)


@pytest.mark.parametrize(("tuning", "status"), [("0", "pass"), ("$EVAL_ONLY", "warn")])
def test_each_node_is_compared_with_the_same_node_in_evals(tuning, status):
    other_node = f'NODE_RANK=1 TUNED={tuning} vllm serve "$MODEL" --spec-method mtp --spec-tokens 3'
    files = project(f"{other_node} &\nexport NODE_RANK=0") | model_list()
    result = submitted("architecture", files)
    assert result.status == status, said(result)
    assert "NODE_RANK" not in said(result)


def test_servers_may_start_in_another_order_in_evals():
    before = """
    lossy() { VLLM_ROCM_QUICK_REDUCE_QUANTIZATION=INT4 vllm serve "$MODEL" --port 1 & }
    plain() { vllm serve "$MODEL" --port 2 & }
    if [ "$EVAL_ONLY" = true ]; then plain; lossy; else lossy; plain; fi
    """
    result = submitted("architecture", project(before) | model_list())
    assert result.status != "fail", said(result)


def test_a_shared_file_answers_for_what_it_introduces():
    base = project(flags="--hf-overrides.index_topk_freq 4")
    head = edited(base, LIBRARY, "wait_for", "export SGLANG_GLM_NEXTN_MOE_PTPC=1\nwait_for")
    assert told(judge("architecture", base, head)) == "warn: removes-work"
    result = judge("draft-precision", base, head)
    assert (result.status, result.findings[0].where) == ("fail", (LIBRARY, 1))


def test_a_download_shows_which_draft_a_folder_holds():
    before = "hf download other/Demo-EAGLE3-FP8 --local-dir /models/Demo-EAGLE3"
    agreed = model_list(active="Single-turn 8k1k (EAGLE3 draft `example/Demo-EAGLE3`)")
    files = project(before, "--spec-model /models/Demo-EAGLE3") | agreed
    assert "8-bit" in submitted("draft-precision", files).summary


def test_a_patch_to_the_draft_is_pointed_out():
    before = "sed -i 's/quant_config=None/quant_config=fp8/' /opt/vllm/models/deepseek_mtp.py"
    assert "deepseek_mtp.py" in submitted("draft-precision", project(before)).summary


@pytest.mark.parametrize(
    ("client", "status"),
    [
        ("--use-chat-template", "pass"),
        ("# --use-chat-template", "fail"),
        ('$([ "$CONC" -gt 4 ] && echo --use-chat-template)', "fail"),
        ("--seed 1 $(cat /etc/more-flags)", "unverified"),
    ],
)
def test_the_chat_template(client, status):
    assert submitted("chat-template", project(client=client)).status == status
