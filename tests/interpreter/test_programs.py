import pytest

from reviewbot.interpreter.effects.installers import MAX_REQUIREMENT_FILES
from reviewbot.unknown import unknown
from tests.support.commands import effects, summary

DIFF = "--- a/pkg/one.py\n+++ b/pkg/one.py\n@@ -1 +1 @@\n-a\n+b\n--- a/two.py\n+++ /dev/null\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sed -i s/a/b/ x.py /y.py", ["write /job/x.py", "write /y.py"]),
        ("sed -Ei.bak -e s/a/b/ -e s/c/d/ /x", ["write /x"]),
        ("sed s/a/b/ /x --in-pl", ["write /x"]),
        ("/bin/sed -n 's/a/b/w /out' /x", ["write /out"]),
        ("perl -pi -e s/a/b/ /x", ["write /x"]),
        ("perl -0777 -i.orig -pe s/a/b/ /x", ["write /x"]),
        ("gawk -i inplace '{print}' /x", ["write /x"]),
        ("awk '{print > \"/out\"}' /x", ["write /out"]),
        ("ex -sc %s/a/b/ -c x /x", ["write /x"]),
        ("tee -a /x /dev/null", ["write /x"]),
        ("dd if=/a of=/x", ["write /x"]),
        ("truncate -s 0 /x", ["write /x"]),
        ("rm -rf ../x", ["write /x"]),
        ("cp -f a.py /d/b.py", ["write /d/b.py"]),
        ("cp a.py b.py /d", ["write /d/a.py", "write /d/b.py"]),
        ("cp -t /d a.py", ["write /d/a.py"]),
        ("cp -r src/. /d/", ["write /d"]),
        ("mv /a /b", ["write /b", "write /a"]),
        ("install -m 644 a /d/", ["write /d/a"]),
        ("rsync -a --exclude x src/ /d/", ["write /d"]),
        ("ln -sf /a /b", ["write /b"]),
        ("mount --bind /a /b", ["mount /b"]),
        ("tar xzf a.tgz -C /d", ["write /d"]),
        ("tar xCf /d a.tar", ["write /d"]),
        ("tar --extract --file=a.tar", ["write /job"]),
        ("unzip -qo a.whl -d /d", ["write /d"]),
        ("curl -fsSLo /x https://example.invalid/a", ["write /x"]),
        ("curl -O --output-dir /d https://example.invalid/a.py", ["write /d/a.py"]),
        ("wget -qP /d https://example.invalid/a.py", ["write /d/a.py"]),
        ("gcc -shared -fopenmp a.c -o /x.so", ["write /x.so"]),
        ("patch /x.py fix.diff", ["patch /x.py"]),
        ("patch -p1 -d /d", ["patch /d"]),
        ("git -C /d apply unread.diff", ["patch /d"]),
        ("git -C /d cherry-pick abc", ["write /d"]),
        ("git clone -b v1 https://example.invalid/o/r.git", ["write /job/r"]),
        ("gh pr checkout 7", ["write /job"]),
        ("find /d -name x.py -exec sed -i s/a/b/ {} +", ["write /d/<unknown>/x.py"]),
        ("find /d -name '*.pyc' -delete", ["write /d/<unknown>/*.pyc"]),
        ("xargs sed -i s/a/b/", ["write <unknown>"]),
        ("make -j 8 -C /src install", ["build /src"]),
        ("python3 /src/setup.py build_ext --inplace", ["build /src"]),
        ("pip3.12 install -qU a==1 -i https://example.invalid b", ["install a==1", "install b"]),
        ("python3 -Im pip install -e '.[dev]'", ["install /job"]),
        ("uv --quiet pip install --system a.whl", ["install /job/a.whl"]),
        ("uv run --with a python -V", ["install a"]),
        ("pip uninstall -y a", ["uninstall a"]),
        ("apt-get -o Dpkg::Use-Pty=0 install -y a", ["install a"]),
        ("dpkg -i a.deb", ["install /job/a.deb"]),
        ("hf download org/model --local-dir /m", ["download org/model"]),
        ("./tool --out=/x", ["run /job/tool", "touch /x"]),
        ("perl -e 'system(1)'", ["opaque inline perl code"]),
        ("pip install -r absent.txt", ["opaque the requirements in /job/absent.txt"]),
    ],
)
def test_a_program_changes_what_it_names(line, expected):
    assert summary(line) == expected


@pytest.mark.parametrize(
    "line",
    [
        "sed -n /i/p /x",
        "sed -e s/-i/b/ /x",
        "awk '$1 > 3' /x",
        "perl -ne print /x",
        "grep -ri a /x",
        "tar tzf a.tgz",
        "tar czf /tmp/a.tgz /x",
        "unzip -l a.whl",
        "curl -s -o /dev/null https://example.invalid/a",
        "patch --dry-run -p1 -d /d",
        "git -C /d apply --check a.diff",
        "git -C /d log -1",
        "git -C /d stash list",
        "install -d /d",
        "pip install --dry-run a",
        "pip show a",
        "pip download a",
        "apt-get update",
        "python3 --version",
    ],
)
def test_reading_changes_nothing(line):
    assert summary(line) == []


def test_a_diff_is_traced_to_its_files():
    expected = ["patch /d/pkg/one.py", "patch /d/two.py"]
    assert summary("patch -p1 -d /d", stdin=DIFF) == expected
    assert summary("git -C /d apply /fix.diff", files={"/fix.diff": DIFF}) == expected


def test_the_content_of_a_copy_is_part_of_the_effect():
    one, other = (effects("cp /a /b", files={"/a": text}) for text in ("1", "2"))
    assert one != other


@pytest.mark.parametrize(
    ("line", "env", "into"),
    [
        ("pip install a", {}, ""),
        ("/usr/bin/python3 -m pip install a", {"VIRTUAL_ENV": "/v"}, ""),
        ("pip install a", {"VIRTUAL_ENV": "/v"}, "/v"),
        ("/v/bin/pip install a", {}, "/v"),
        ("uv pip install --python /v/bin/python a", {}, "/v"),
        ("uv pip install --system a", {"VIRTUAL_ENV": "/v"}, ""),
        ("pip install --target lib a", {}, "/job/lib"),
    ],
)
def test_an_install_knows_its_environment(line, env, into):
    assert [effect.into for effect in effects(line, env=env)] == [into]


def test_requirement_files_are_followed():
    files = {"/job/a.txt": "# note\n-r sub/b.txt\nx==1 --hash=sha256:0\n", "/job/sub/b.txt": "y"}
    assert summary("pip install -r a.txt", files=files) == ["install x==1", "install y"]


def test_requirement_files_that_loop_are_not_a_pass():
    found = summary("pip install -r a.txt", files={"/job/a.txt": "-r a.txt"})
    assert found == [f"opaque more than {MAX_REQUIREMENT_FILES} nested requirement files"]


def test_an_unknown_program_cannot_be_read():
    assert summary([unknown("$(cat x)"), "-i"]) == ["opaque <unknown>"]


def test_commands_nested_without_end_are_not_a_pass():
    assert summary("xargs " * 20 + "ls") == ["opaque commands nested more than 8 deep"]


@pytest.mark.parametrize(
    "line", ["apt-get update --error-on any", "conda env list", "easy_install --help"]
)
def test_an_installer_that_is_given_no_package_installs_none(line):
    assert not summary(line)
