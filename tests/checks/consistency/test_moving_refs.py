"""What the server installs from git must be a commit or a release."""

import pytest

from tests.support.november import CONFIG, WORLD, codes, verdict, with_script
from tests.support.projects import aggregated, disaggregated, multi_node, project, submitted

COMMIT = "5e" * 20
ADDRESS = "git+https://github.com/example/kernels.git"


@pytest.mark.parametrize(
    ("dynamo", "words"),
    [
        ({"source": {"rev": "feature/fast"}}, "`feature/fast`"),
        ({"source": {"rev": "refs/pull/12/head"}}, "`refs/pull/12/head`"),
        ({"hash": "main"}, "`main`"),
        ({"top_of_tree": True}, "default branch of `ai-dynamo/dynamo`"),
        ({"source": {"git": "https://github.com/example/dynamo"}}, "default branch"),
        ({"source": {"rev": "main", "sha": COMMIT}}, ""),
        ({"source": {"rev": "v2.1.0"}}, ""),
        ({"hash": COMMIT}, ""),
        ({"install": False, "top_of_tree": True}, ""),
    ],
)
def test_dynamo(dynamo, words):
    recipe = disaggregated(frontend={"type": "dynamo"}, dynamo=dynamo)
    result = submitted("consistency", multi_node(recipe))
    assert result.status == ("fail" if words else "pass")
    assert words in result.summary


@pytest.mark.parametrize(
    ("script", "status"),
    [
        (f"pip install {ADDRESS}@tuning", "fail"),
        (f"pip install {ADDRESS}", "fail"),
        (f"uv pip install --system 'kernels[gpu] @ {ADDRESS}@a/b#subdirectory=py'", "fail"),
        ("pip install -e git+ssh://git@github.com/example/kernels.git#egg=kernels", "fail"),
        ("pip install https://github.com/example/kernels/archive/refs/heads/main.zip", "fail"),
        (f'pip install "{ADDRESS}@$(curl -s https://example.invalid/ref)"', "unverified"),
        (f"pip install {ADDRESS}@{COMMIT}#egg=kernels", "pass"),
        (f"pip install git+ssh://git@github.com/example/kernels.git@{COMMIT}", "pass"),
        (f"REF=v1.2.3; pip install {ADDRESS}@$REF", "pass"),
        ("pip install https://github.com/example/kernels/archive/refs/tags/v1.2.tar.gz", "pass"),
        ("pip install git+https://github.com/example/aiperf.git@main", "pass"),
        (f"python3 -m venv /tmp/tools; /tmp/tools/bin/pip install {ADDRESS}@main", "pass"),
    ],
)
def test_a_setup_script(script, status):
    files = {"benchmarks/multi_node/srt-slurm-recipes/configs/setup.sh": script + "\n"}
    result = submitted("consistency", project(aggregated(setup_script="setup.sh"), files=files))
    assert result.status == status


@pytest.mark.parametrize(
    ("options", "then", "moves"),
    [
        ("-b main", "", True),
        ("--depth 1", "git checkout -- setup.py; git reset --hard HEAD", True),
        ("-b v1.2.0", "git pull origin main", True),
        ("", "git fetch origin pull/7/head; git checkout FETCH_HEAD", True),
        ("", f"git checkout {COMMIT} -- setup.py", True),
        ("--depth 1 --branch v1.2.0", "git submodule update --init", False),
        ("-b main", f"git checkout -q -b mine {COMMIT}", False),
        ("", f"git -C /tmp/d reset --hard {COMMIT}", False),
        ("", f"git fetch --depth 1 origin {COMMIT}; git checkout FETCH_HEAD", False),
    ],
)
@pytest.mark.parametrize("what", ["'.[all]'", "-e /tmp/d/lib/python"])
def test_an_install_from_a_clone(options, then, what, moves):
    clone = f"git clone {options} https://github.com/ai-dynamo/dynamo.git /tmp/d"
    head = with_script(f"{clone}\ncd /tmp/d\n{then}\npip install {what}\n")
    found = verdict(WORLD, head, CONFIG, ["consistency"])
    assert codes(found) == ["consistency/moving-install"] * moves
