"""What `explain` prints, typed into real shells."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.cli import run
from tests.support.november import VIDEO, VIDEO_RECIPE, WORLD, with_script
from tests.support.repo import CONFIG, PROJECT, RECIPE, commit, edited

SHELLS = {"bash": ["bash", "--norc", "-i"], "zsh": ["zsh", "-f", "-i"]}
WORDS = [
    "it's $(touch ran) `touch ran`",
    '"x"\n##[y]\x1b!!',
    "=ls",
    "a:=ls",
    "~",
    "*",
    "{a,b}",
    "\\",
]


@pytest.fixture(params=SHELLS)
def paste(request, tmp_path, capsys):
    """The variables and words that the server got, or None if none started."""
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    programs = {
        "bin/python3": '#!/bin/sh\nenv -0 >variables\nprintf "%s\\0" "$@" >words\n',
        "tools/run": "#!/bin/sh\ntouch ran\n",
        "tools/run=1": "#!/bin/sh\ntouch ran\n",
        "tools/vllm": "#!/bin/sh\ntouch ran\n",
    }
    for name, text in programs.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    def pasted(files, config=CONFIG):
        commit(tmp_path / "repo", files)
        text = run(capsys, "explain", "--repo", tmp_path / "repo", "--config", config).out
        env = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "HOME": str(tmp_path)}
        # In a session of its own, an interactive shell cannot reach the real terminal.
        options = {"capture_output": True, "text": True, "start_new_session": True}
        subprocess.run(SHELLS[request.param], input=text, cwd=tmp_path, env=env, **options)
        assert not (tmp_path / "ran").exists()
        if not (tmp_path / "words").exists():
            return None
        return [(tmp_path / name).read_text().split("\0") for name in ("variables", "words")]

    return pasted


def test_every_word_arrives_as_it_is(paste):
    flags = "\n        ".join(f"note-{n}: {json.dumps(word)}" for n, word in enumerate(WORDS))
    variables, words = paste(edited(PROJECT, RECIPE, "mem-fraction-static: 0.85", flags))
    assert [words[words.index(f"--note-{n}") + 1] for n in range(len(WORDS))] == WORDS
    assert "PYTHONUNBUFFERED=1" in variables


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("./tools/run", "1"),
        ("-Stools/run ", "1"),
        ("RANDOM", "path[$(touch ran)]"),
        ("SECONDS", "path[$(touch ran)]"),
    ],
)
def test_no_variable_runs_anything(paste, name, value):
    assignment = f"{json.dumps(name)}: {json.dumps(value)}\n        KEPT: 'yes'"
    variables, _ = paste(edited(PROJECT, RECIPE, "PYTHONUNBUFFERED: '1'", assignment))
    assert "KEPT=yes" in variables


def test_no_note_runs_anything(paste):
    assert paste(with_script("echo >'/tmp/$(touch ran); touch ran'\n", PROJECT))


def test_a_program_of_the_checkout_is_not_started(paste):
    assert paste(edited(WORLD, VIDEO_RECIPE, "--, vllm", "--, ./tools/vllm"), VIDEO) is None
