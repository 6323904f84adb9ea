"""An existing point also depends on files and commands that are no word of its server."""

import pytest

from tests.support import scripts
from tests.support.repo import MASTER, PROJECT, RECIPE, edited, judge, submitting

CONFIGS = "benchmarks/multi_node/srt-slurm-recipes/configs"
TUNED = edited(PROJECT, RECIPE, "PYTHONUNBUFFERED: '1'", "TUNINGS: /configs/moe") | {
    f"{CONFIGS}/moe/e8.yaml": "block: 64\n",
    f"{CONFIGS}/other.sh": "echo e8.yaml\n",
}


def status(base, changes):
    return judge("append-only", base, submitting(base | changes, append_only=True)).status


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("moe/e8.yaml", "block: 128\n", "fail"),
        ("moe/e8.yaml", None, "fail"),
        ("moe/e16.yaml", "block: 64\n", "fail"),
        ("moe-next/e8.yaml", "block: 64\n", "pass"),
    ],
)
def test_files_that_a_recipe_points_at(path, text, expected):
    assert status(TUNED, {f"{CONFIGS}/{path}": text}) == expected


@pytest.mark.parametrize(
    "changes",
    [
        {"benchmarks/benchmark_lib.sh": "replay() { :; }\n"},
        {"runners/srt-slurm/b200-lab.yaml": "mounts: {}\n"},
        {"infx/golden_al_distribution/lookup.py": "SCALE = 2\n"},
    ],
)
def test_what_only_the_launcher_reads_is_unverified(changes):
    assert status(PROJECT, changes) == "unverified"


def test_another_cluster_may_be_added():
    listing = PROJECT["configs/runners.yaml"] + "  h200-lab: {gpus-per-node: 8}\n"
    assert status(PROJECT, {"configs/runners.yaml": listing}) == "pass"


def test_an_added_point_must_launch():
    row = "      - {tp: 4, kv-offloading: none, conc-list: [2], srt-recipe: agentic.yaml}\n"
    assert status(PROJECT, {MASTER: PROJECT[MASTER] + row}) == "unverified"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sysctl -w kernel.numa_balancing=0", "fail"),
        ("nvidia-smi -lgc 1900", "fail"),
        ("numactl --interleave=all \\", "fail"),
        ("ulimit -l unlimited", "fail"),
        ("ulimit -Sn 65536", "fail"),
        ("ulimit -a; echo $(ulimit -H -n)", "pass"),
        ("nvidia-smi topo -m; sysctl -a", "pass"),
    ],
)
def test_tuning_the_machine(line, expected):
    assert status(scripts.project(), scripts.project(line)) == expected


def test_a_changed_limit():
    assert status(scripts.project("ulimit -n 1024"), scripts.project("ulimit -n 4096")) == "fail"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sudo nvidia-smi -lgc 1900", "fail"),
        ("sudo sh -c 'echo 0 > /proc/sys/kernel/numa_balancing'", "fail"),
        ("echo always | sudo tee /sys/kernel/mm/transparent_hugepage/enabled", "fail"),
        ("nvidia-smi topo -m; echo started > /tmp/log", "pass"),
    ],
)
def test_tuning_the_host(line, expected):
    def launched(first):
        run = f"docker run -v $GITHUB_WORKSPACE:/workspace $IMAGE bash /workspace/{scripts.SCRIPT}"
        return scripts.project() | {"runners/launch_b200-lab.sh": f"{first}\n{run}\n"}

    assert status(launched(""), launched(line)) == expected
    assert judge("engine-patches", launched(""), submitting(launched(line))).status == "pass"


def test_the_same_client_once_more():
    twice = scripts.project(client="--use-chat-template; run_client --use-chat-template")
    assert status(scripts.project(), twice) == "fail"


def test_a_limit_of_the_container():
    def limited(size):
        options = f"--ulimit stack={size} -v $GITHUB_WORKSPACE:/workspace"
        line = f"docker run {options} $IMAGE bash /workspace/{scripts.SCRIPT}\n"
        return scripts.project() | {"runners/launch_b200-lab.sh": line}

    assert status(limited(1024), limited(4096)) == "fail"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A=1 vllm-router &", "A=2 vllm-router &"),
        ("vllm-router &", "A=1 vllm-router &"),
        ("export A=1; vllm-router &", "vllm-router & export A=1"),
        ("etcd --quota 1 & etcd --quota 3 &", "etcd --quota 2 & etcd --quota 3 &"),
        ("export A=1; vllm-router &", "export A=2; vllm-router &"),
    ],
)
def test_a_change_to_a_sidecar_is_one_finding(old, new):
    head = submitting(scripts.project(new), append_only=True)
    (finding,) = judge("append-only", scripts.project(old), head).findings
    assert (finding.status, finding.code) == ("fail", "changes-points")


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        ("run_client --num-prompts 9", "fail"),
        ("A=1 run_client --num-prompts 8", "fail"),
        ("", "fail"),
        ("run_client --num-prompts 8; run_client --num-prompts 9", "fail"),
        ("run_client --num-prompts=8", "pass"),
    ],
)
def test_every_client_is_compared(second, expected):
    base = scripts.project(client="--warm-up; run_client --num-prompts 8")
    assert status(base, scripts.project(client=f"--warm-up; {second}")) == expected


@pytest.mark.parametrize(
    ("added", "expected"),
    [(RECIPE.replace("agentic.yaml", "new.yaml"), "pass"), (f"{CONFIGS}/new.yaml", "unverified")],
)
def test_code_that_is_not_read_may_use_a_new_file_but_no_new_recipe(added, expected):
    base = edited(PROJECT, RECIPE, "  engine: sglang\n", "  engine: sglang\n  setup_script: a.sh\n")
    tool = 'glob("configs/*.yaml"); glob("b200-fp8/*.yaml");\n'
    base |= {f"{CONFIGS}/a.sh": "perl /configs/tool.pl\n", f"{CONFIGS}/tool.pl": tool}
    # The page makes every point a suspect.
    assert status(base, {added: PROJECT[RECIPE], "README.md": "New\n"}) == expected
