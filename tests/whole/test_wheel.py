"""The package as it is installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

from tests.support import ROOT

SOURCES = ("reviewbot", "checks", "policies", "pyproject.toml", "README.md")


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_wheel_runs_the_demo_and_a_check(tmp_path):
    source, home = tmp_path / "source", tmp_path / "venv"
    source.mkdir()
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    succeed(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    (wheel,) = (source / "dist").iterdir()
    venv.create(home)
    python = home / "bin/python"
    succeed(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    # The dependencies are borrowed. A path file does not run the editable install's own.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(source)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": ""}}
    where = "import reviewbot, reviewbot_checks as c; print(reviewbot.__file__, c.__file__)"
    assert succeed(python, "-c", where, **options).count(str(packages)) == 2

    reviewbot = home / "bin/reviewbot"
    assert "\nPASS at" in succeed(reviewbot, "demo", "--keep", "example", **options)
    check = ("check", "--repo", "example/repo", "--only", "golden-al", "--policy", "strict")
    assert "golden 2.8" in succeed(reviewbot, *check, "--offline", **options)
    packaged = {p.relative_to(packages) for p in packages.glob("reviewbot/**/*") if p.is_file()}
    written = {p.relative_to(ROOT) for p in ROOT.glob("reviewbot/**/*") if p.is_file()}
    assert {path for path in written if path.suffix != ".pyc"} <= packaged
