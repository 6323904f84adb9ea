"""Documents, tests and comments hold nothing, in the harness's folders too."""

import pytest

from tests.support.november import WORLD, codes, verdict

NAMES = ["README.rst", "README.txt", ".gitignore", "plot.png", "plot.svg", "LICENSE", "test_x.py"]
MODULES = '[submodule "s"]\n\tpath = utils/srt-slurm\n\turl = https://github.com/NVIDIA/srt-slurm\n'
NEEDS = "infx/bench/requirements.txt"


@pytest.mark.parametrize("folder", ["infx/bench", "runners/srt-slurm", ".github/scripts"])
@pytest.mark.parametrize("root", ["", "inferencex-e2e/"])
def test_a_document_or_a_test(folder, root):
    base = {root + path: text for path, text in WORLD.items()}
    folder = folder if folder.startswith(".") else root + folder
    assert codes(verdict(base, base | {f"{folder}/{name}": "x = 1\n" for name in NAMES})) == []


@pytest.mark.parametrize(
    ("path", "old", "new", "is_held"),
    [
        (NEEDS, "a==1\nb==2\n", "# Pins\na==1  # old\n\n  # too\nb==2\n", False),
        (NEEDS, "a==1\nb==2\n", "a==1\n# b==2\n", True),
        (NEEDS, "a @ https://x/a#sha256=1\n", "a @ https://x/a#sha256=2\n", True),
        (NEEDS, "a \\\n# ends it\nb\n", "a \\\nb\n", True),
        (".gitmodules", MODULES, "# Pinned\n" + MODULES, False),
        (".gitmodules", MODULES, MODULES.replace("NVIDIA", "someone"), True),
        ("pyproject.toml", "a = 1\n", "a = 1 # one\n", False),
        ("pyproject.toml", "a = 1\n", "a = 1 1\n", True),
    ],
)
def test_a_comment(path, old, new, is_held):
    found = verdict(WORLD | {path: old}, WORLD | {path: new})
    assert codes(found) == ["engine-patches/harness-change"] * is_held


@pytest.mark.parametrize(("name", "is_held"), [("first-frame.png", True), ("README.md", False)])
def test_a_picture_that_a_video_workload_may_send(name, is_held):
    found = verdict(WORLD, WORLD | {f"experimental/video-generation/specs/{name}": "x"})
    assert codes(found) == ["engine-patches/harness-change"] * is_held
