"""The package as it is installed outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from reviewbot.testing import repository, run_check
from tests.support import ROOT

SOURCES = ("reviewbot", "checks", "policies", "pyproject.toml", "README.md")
OTHER_CASES = """
import pytest
from reviewbot.errors import InputError

def test_the_default():
    files = repository("sglang", {"mem-fraction-static": 0.85})
    assert run_check("memory-share", files, "checks: {memory-share: {number: 30}}").status == "pass"

def test_an_unread_file():
    files = repository("sglang", {"config": "/elsewhere/server.yaml"})
    assert run_check("memory-share", files, POLICY).status == "unverified"

def test_a_mistyped_setting():
    with pytest.raises(InputError, match="Did you mean `most-share`"):
        run_check("memory-share", repository("sglang"), POLICY.replace("most-share", "most-shar"))
"""


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(source, home):
    """Build a wheel of the folder, install it, and delete the folder."""
    succeed(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    (wheel,) = (source / "dist").iterdir()
    pip = (sys.executable, "-m", "pip", "--python", home / "bin/python")
    succeed(*pip, "install", "--no-deps", wheel)
    shutil.rmtree(source)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    source, home = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("venv")
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    venv.create(home)
    install(source, home)
    # The dependencies are borrowed. A path file does not run the editable install's own.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home


def test_the_wheel_runs_the_demo_and_a_check(home, tmp_path):
    python, (packages,) = home / "bin/python", home.glob("lib/*/site-packages")
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": ""}}
    where = "import reviewbot, reviewbot_checks as c; print(reviewbot.__file__, c.__file__)"
    assert succeed(python, "-c", where, **options).count(str(packages)) == 2

    reviewbot = home / "bin/reviewbot"
    assert "\nPassed so far" in succeed(reviewbot, "demo", "--keep", "example", **options)
    check = ("check", "--repo", "example/repo", "--only", "golden-al", "--policy", "strict")
    assert "Passed: golden-al" in succeed(reviewbot, *check, "--offline", **options)
    packaged = {p.relative_to(packages) for p in packages.glob("reviewbot/**/*") if p.is_file()}
    written = {p.relative_to(ROOT) for p in ROOT.glob("reviewbot/**/*") if p.is_file()}
    assert {path for path in written if path.suffix != ".pyc"} <= packaged


def test_the_manuals_check_passes_its_test_in_a_package_of_its_own(home, tmp_path):
    page = (ROOT / "docs/writing-a-check.md").read_text(encoding="utf-8")
    entry, check, registration, test = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert (entry.count("\n") <= 5, check.count("\n") <= 20) == (True, True)
    source = tmp_path / "source"
    (source / "my_checks").mkdir(parents=True)
    (source / "my_checks/memory_share.py").write_text(check)
    project = f'[project]\nname = "my-checks"\nversion = "1"\n{registration}'
    (source / "pyproject.toml").write_text(project)
    install(source, home)
    (tmp_path / "test_example.py").write_text(test + OTHER_CASES)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": ""}}
    assert "4 passed" in succeed(home / "bin/python", "-m", "pytest", "-q", **options)

    for share, codes in ((0.95, ["memory-share/limit"]), (0.9, [])):
        files = repository("sglang", {"mem-fraction-static": share})
        assert run_check("memory-share", files, entry).codes == codes
