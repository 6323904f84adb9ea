import os
import subprocess
import sys

import pytest

from tests.support.example import MAIN, REJECTED
from tests.support.repo import commit

CHECK = ["check", "--base", "HEAD^", "--only", "engine-patches", "--offline"]


@pytest.mark.parametrize(
    ("files", "args", "code"),
    [(MAIN, CHECK, 0), (REJECTED, CHECK, 1), (MAIN, ["explain"], 0), (MAIN, ["audit", "-x"], 2)],
)
def test_a_closed_pipe_leaves_the_exit_code_alone(tmp_path, files, args, code):
    commit(tmp_path, MAIN)
    commit(tmp_path, files)
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "reviewbot", *args, "--repo", tmp_path]
    done = subprocess.run(command, stdout=writing, stderr=writing)
    os.close(writing)
    assert done.returncode == code
