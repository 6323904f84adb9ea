import pytest

from reviewbot.evidence.git import GitRepository
from tests.support.cli import run
from tests.support.november import SETUP, with_script
from tests.support.repo import PROJECT, RECIPE, commit

SCRIPT = f"{SETUP}/prepare.sh"


@pytest.mark.parametrize("command", [["check", "--base", "main"], ["explain"], ["audit"]])
@pytest.mark.parametrize(("ignored", "remedy"), [("", "add"), ("*.sh", "add --force")])
def test_an_untracked_file_that_a_launch_reads_is_named(tmp_path, capsys, command, ignored, remedy):
    commit(tmp_path, PROJECT | {".gitignore": ignored})
    files = with_script("true\n", PROJECT) | {f"{SETUP}/unused.sh": "true\n"}
    (tmp_path / SETUP).mkdir(parents=True)
    for path in (RECIPE, SCRIPT, f"{SETUP}/unused.sh"):
        (tmp_path / path).write_text(files[path])
    args = (*command, "--repo", tmp_path, "--offline")
    (line,) = run(capsys, *args).err.splitlines()
    assert SCRIPT in line
    assert f"`git {remedy}`" in line
    GitRepository(tmp_path).run(*remedy.split(), SCRIPT)
    assert run(capsys, *args).err == ""
