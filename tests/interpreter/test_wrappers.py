"""Programs that start another, where the shell interpreter is not the one to start them."""

import pytest

from tests.support.commands import effects, summary
from tests.support.patches import result_of


def from_python(line):
    code = f"import subprocess\nsubprocess.run({line.split()})"
    return result_of(f"python3 - <<'E'\n{code}\nE").status


@pytest.mark.parametrize(
    "wrapper",
    [
        "timeout 60",
        "timeout -k 5 --signal=KILL 60",
        "env A=1",
        "/usr/bin/env -u B - A=1",
        "sudo -E -u root A=1",
        "nohup nice -n 5",
        "nice -10",
        "flock -w 9 /tmp/lock",
        "taskset -c 0-3",
        "mpirun --mca btl self -np 1",
    ],
)
def test_a_wrapper_hides_nothing(wrapper):
    assert from_python(f"{wrapper} pip install vllm") == "fail"
    assert from_python(f"{wrapper} nvidia-smi") == "pass"


@pytest.mark.parametrize("line", ["flock /tmp/lock -c ./a", "su root -c ./a", "env -S ./a"])
def test_shell_code_in_a_wrapper_is_unread(line):
    assert from_python(line) == "unverified"


def test_env_sets_the_surroundings():
    (effect,) = effects("env -C /tmp PIP_TARGET=tools pip install torch")
    assert effect.into == "/tmp/tools"


def test_other_programs_start_wrappers_too():
    assert "install vllm" in summary("xargs sudo pip install", stdin="vllm")
    assert not summary("env")
