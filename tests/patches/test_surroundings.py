"""Where a command runs decides whether it touches the serving stack."""

import pytest

from tests.support.repo import judge, submitting
from tests.support.scripts import SCRIPT, project

ENTER = "python3 -m venv /tmp/tools; . /tmp/tools/bin/activate"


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
        ("hf download team/draft --local-dir /sgl-workspace/models/draft", "pass"),
    ],
)
def test_environments_and_folders(before, expected):
    assert check(before).status == expected


def test_a_patch_for_evals_alone_is_a_drift():
    before = 'if [ "$EVAL_ONLY" = true ]; then sed -i s/a/b/ /vllm-workspace/vllm/sampler.py; fi'
    result = check(before, "architecture")
    assert result.status == "warn"
    assert "sampler.py" in result.summary
