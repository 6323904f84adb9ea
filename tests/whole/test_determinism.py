import os
import subprocess
import sys

import pytest

from reviewbot.demo.example import build_example

SETTINGS = [
    {"PYTHONHASHSEED": "1", "LC_ALL": "C.UTF-8", "TZ": "UTC"},
    {"PYTHONHASHSEED": "2", "LC_ALL": "C", "TZ": "EAST-14", "PYTHONUTF8": "0", "COLUMNS": "50"},
    {"PYTHONHASHSEED": "3", "LC_ALL": "tr_TR", "TZ": "WEST12", "PYTHONIOENCODING": "cp1254"},
]
RULES = "--repo repo --as-of 2026-11-10 --offline --source vllm-project/recipes=cookbook"
CHECK = "check --base main --head rejected --pr 7 --signoff signoff.md --signer nvidia-owner"


@pytest.mark.parametrize(
    "command",
    [
        CHECK,
        f"{CHECK} --format markdown",
        f"{CHECK} --format json",
        "audit --ref rejected --format sarif",
        "explain --ref rejected",
    ],
)
def test_output_is_the_same_bytes_everywhere(tmp_path, command):
    build_example(tmp_path)
    argv = [sys.executable, "-m", "reviewbot", *command.split(), *RULES.split()]
    outputs = {
        subprocess.run(argv, cwd=tmp_path, env=os.environ | setting, capture_output=True).stdout
        for setting in SETTINGS
    }
    (output,) = outputs
    assert b"faster-scheduler.sh" in output
