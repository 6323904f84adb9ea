"""Where a command runs decides whether it touches the serving stack."""

import pytest

from tests.support.repo import judge, submitting
from tests.support.scripts import SCRIPT, project

ENTER = "python3 -m venv /tmp/tools; . /tmp/tools/bin/activate"
FORK = "git clone https://example.invalid/fork/vllm /tmp/src"
MODULE = "vllm.entrypoints.openai.api_server"


def check(before, name="engine-patches"):
    files = project(before)
    module = "python3 -m vllm.entrypoints.openai.api_server --model"
    files[SCRIPT] = files[SCRIPT].replace("vllm serve", module)
    return judge(name, files, submitting(files))


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (f"{ENTER}; pip install torch; deactivate", "pass"),
        (f"{ENTER}; pip install torch", "fail"),
        (f"{ENTER}; deactivate; pip install torch", "fail"),
        ("git clone https://example.invalid/fork/vllm /tmp/src; cd /tmp/src", "fail"),
        ("git clone https://example.invalid/team/notes /tmp/src; cd /tmp/src", "pass"),
        ("hf download team/kernels --local-dir /sgl-workspace/aiter/aiter/jit", "fail"),
        ("hf download team/fixes --local-dir /sgl-workspace/sglang", "fail"),
        ("hf download team/draft --local-dir /sgl-workspace/models/draft", "pass"),
        ("hf download team/draft --local-dir /models/sglang", "pass"),
    ],
)
def test_environments_and_folders(before, expected):
    assert check(before).status == expected


def test_a_patch_for_evals_alone_is_a_drift():
    before = 'if [ "$EVAL_ONLY" = true ]; then sed -i s/a/b/ /vllm-workspace/vllm/sampler.py; fi'
    result = check(before, "architecture")
    assert result.status == "warn"
    assert "sampler.py" in result.summary


@pytest.mark.parametrize(
    ("before", "start", "expected"),
    [
        (f"{FORK}; cd /tmp/src; export PYTHONPATH=.", "vllm serve", "fail"),
        (f"{FORK}; cd /tmp; export PYTHONPATH=src", "vllm serve", "fail"),
        (f"{FORK}; cd /tmp/src/docs; export PYTHONPATH=..", "vllm serve", "fail"),
        (f"{FORK}; cd /tmp/src; export PYTHONPATH=/workspace:", "vllm serve", "fail"),
        (f"{FORK}; hostname | grep -q a && cd /tmp/src; export PYTHONPATH=.", "vllm serve", "fail"),
        (f"{FORK}; export PYTHONPATH=.", "vllm serve", "pass"),
        (f"{FORK}; cd /tmp/src", "vllm serve", "pass"),
        ("cd /tmp; python3 -m venv v; v/bin/pip install torch", "v/bin/vllm serve", "fail"),
        (f"{FORK}; cd /tmp/src", f"python3 -u -m {MODULE}", "fail"),
        (f"{FORK}; cd /tmp/src", f"python3 -W ignore -m{MODULE}", "fail"),
        (f"{FORK}; cd /tmp/src", f"uv run python -m {MODULE}", "fail"),
        (f"{FORK}; cd /tmp/src", f"python3 -P -m {MODULE}", "pass"),
        (FORK, f"python3 -u -m {MODULE}", "pass"),
    ],
)
def test_the_folder_that_the_server_starts_in(before, start, expected):
    files = project(before)
    files[SCRIPT] = files[SCRIPT].replace("vllm serve", start)
    assert judge("engine-patches", files, submitting(files)).status == expected
