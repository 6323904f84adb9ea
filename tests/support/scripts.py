"""A config whose server a bash script starts."""

import yaml

from tests.support.repo import CHANGELOG, CONFIG, MASTER, PROJECT

SCRIPT = "benchmarks/single_node/fixed_seq_len/demo_fp8_b200_vllm_mtp.sh"
LIBRARY = "benchmarks/benchmark_lib.sh"
CLIENT = "python3 /workspace/utils/bench_serving/benchmark_serving.py --backend vllm"


def project(before="", flags="", client="--use-chat-template"):
    row = {"tp": 1, "conc-list": [4], "spec-decoding": "mtp"}
    entry = yaml.safe_load(PROJECT[MASTER])[CONFIG] | {"framework": "vllm"}
    entry["scenarios"] = {"fixed-seq-len": [{"isl": 8192, "osl": 1024, "search-space": [row]}]}
    del entry["srt-recipe-dir"]
    return {
        MASTER: yaml.safe_dump({CONFIG: entry}),
        CHANGELOG: PROJECT[CHANGELOG],
        LIBRARY: f'wait_for_server_ready() {{ :; }}\nrun_client() {{ {CLIENT} "$@"; }}\n',
        SCRIPT: f"""\
source "$(dirname "$0")/../../benchmark_lib.sh"
{before}
vllm serve "$MODEL" --spec-method mtp --spec-tokens 3 {flags} &
wait_for_server_ready
run_client {client}
""",
    }
