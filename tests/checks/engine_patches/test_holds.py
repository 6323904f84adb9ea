"""Changes that wait for a maintainer: an engine's own release, and edits to the harness."""

import pytest

from tests.support import patches, scripts
from tests.support.launches import project, said, submitted
from tests.support.patches import FOLDER, SETUP, WAIVER, outcome
from tests.support.repo import PROJECT, judge, submitting

WHEEL = "https://github.com/{}/whl/releases/download/v1/tokenspeed_kernel-1.0-py3-none-any.whl"
OWN, FORK = WHEEL.format("lightseekorg"), WHEEL.format("someone")
OTHER = "https://someone.example.invalid/simple"
ROOT = "/infmax-workspace"
CLIENT = f"{ROOT}/infx/bench/client.py"
HARNESS = {
    "infx/bench/client.py": "SECONDS = 3600\n",
    "benchmarks/srt_agentic.sh": "true\n",
    f"{FOLDER}/overlay/infx/bench/client.py": "SECONDS = 1\n",
    f"{FOLDER}/notes/a.txt": "a\n",
    f"{FOLDER}/short.diff": "--- a/infx/bench/client.py\n+++ b/infx/bench/client.py\n",
}


def beside_the_harness(script=None, **options):
    """The target branch has the harness too, so that only the launch can change it."""
    head = submitting(patches.project(script, files=HARNESS, **options))
    return judge("engine-patches", PROJECT | HARNESS, head)


def installing(engine, script, env=None):
    return project(engine, env=env, recipe={"setup_script": "prepare.sh"}, files={SETUP: script})


@pytest.mark.parametrize(
    ("engine", "script", "expected"),
    [
        ("tokenspeed", f"pip install '{OWN}#sha256=ab' tokenspeed-smg==1.2", "hold"),
        ("tokenspeed", f"uv pip install --system 'tokenspeed-kernel @ {OWN}'", "hold"),
        ("tokenspeed", f"curl -o /tmp/k.whl {OWN}; pip install /tmp/k.whl", "hold"),
        (
            "tokenspeed",
            "pip install tokenspeed --extra-index-url https://lightseek.org/whl/a",
            "hold",
        ),
        ("tilert", "pip uninstall -y tilert; python3 -m pip install tilert==0.2", "hold"),
        ("tilert", "pip install -i https://pypi.org/simple/ tilert", "hold"),
        ("tilert", "pip config set global.timeout 60; pip install tilert", "hold"),
        ("tilert", "pip install git+https://github.com/tile-ai/TileRT@v0.2.0", "hold"),
        ("tilert", "pip install git+https://github.com/tile-ai/TileRT@refs/pull/1/head", "fail"),
        ("tilert", "pip install tilert vllm==1.0", "fail"),
        ("tilert", "pip install tokenspeed", "fail"),
        ("vllm", "pip install tokenspeed-mla", "fail"),
        ("vllm", "pip install vllm==1.0", "fail"),
        ("sglang", f"pip install {OWN}", "fail"),
    ],
)
def test_an_engines_own_release_is_held(engine, script, expected):
    result = submitted("engine-patches", installing(engine, script))
    assert outcome(result) == expected, said(result)
    assert expected != "hold" or [said(result).count("prepare.sh"), len(result.findings)] == [1, 1]


@pytest.mark.parametrize(
    "script",
    [
        f"pip install {OWN} {FORK}",
        f"pip install {OWN.replace('v1', '../../../../someone/whl/releases/download/v1')}",
        f"pip install -i {OTHER} tokenspeed",
        f"pip install --extra-index={OTHER} tokenspeed",
        f"pip install tokenspeed -f {OTHER}",
        f"PIP_INDEX_URL={OTHER} pip install tokenspeed",
        f"export UV_INDEX={OTHER}; uv pip install tokenspeed",
        f"pip config set global.index-url {OTHER}; pip install tokenspeed",
        f"printf '[global]\\nindex-url = {OTHER}\\n' > /etc/pip.conf; pip install tokenspeed",
        f"printf 'tokenspeed\\n-i {OTHER}\\n' > /tmp/r.txt; pip install -r /tmp/r.txt",
    ],
)
def test_anothers_wheel_or_index_fails_by_name(script):
    result = submitted("engine-patches", installing("tokenspeed", script))
    assert result.status == "fail"
    assert "someone" in result.summary


def test_a_held_install_may_be_waived():
    files = installing("tilert", "pip install tilert") | {"docs/waiver/42.md": WAIVER}
    result = submitted("engine-patches", files)
    assert outcome(result) == "hold"
    assert "docs/waiver/42.md" in result.summary


def test_an_audit_and_a_reached_point_only_warn():
    base = installing("tilert", "pip install tilert")
    assert outcome(judge("engine-patches", base, base, audit=True)) == "warn"
    head = {**base, SETUP: "pip install tilert; sysctl vm.swappiness=0"}
    assert outcome(judge("engine-patches", base, head)) == "warn"


@pytest.mark.parametrize(
    "script",
    [
        f"sed -i s/3600/1/ {CLIENT}",
        f"echo 'SECONDS = 1' >> {CLIENT}",
        f"cd {ROOT}/benchmarks; perl -pi -e s/a/b/ srt_agentic.sh",
        f"sed -i s/3600/1/ {ROOT}/infx/*/*.py",
        f"find {ROOT} -name client.py -exec sed -i s/3600/1/ {{}} +",
        f"find {ROOT} -iname client.py | xargs sed -i s/3600/1/",
        f"""python3 -c "open('{CLIENT}', 'w').write('')" """,
        f"cp /configs/overlay/infx/bench/client.py {ROOT}/infx/bench",
        f"cp -r /configs/overlay/. {ROOT}",
        f"rsync -a /configs/overlay/infx {ROOT}",
        f"tar xf /tmp/a.tgz -C {ROOT}",
        f"patch -p1 -d {ROOT} < /configs/short.diff",
        f"git -C {ROOT} checkout other -- infx",
        f"ln -s {ROOT}/infx /tmp/i; echo > /tmp/i/bench/client.py",
        f"rm -r {ROOT}/infx/bench",
        f"echo pass > {ROOT}/sitecustomize.py",
        f"autopep8 --in-place {CLIENT}",
        'sed -i s/3600/1/ "$(git rev-parse --show-toplevel)/infx/bench/client.py"',
    ],
)
def test_editing_the_harness_is_at_least_held(script):
    result = beside_the_harness(script)
    assert outcome(result) in ("hold", "unverified", "fail"), said(result)


@pytest.mark.parametrize("target", [CLIENT, f"{ROOT}/infx", ROOT])
def test_a_mount_over_the_harness_is_held(target):
    result = beside_the_harness(recipe=f"container_mounts: {{/mnt/mine: {target}}}")
    assert outcome(result) == "hold"


def test_an_edit_after_the_server_is_ready_is_held():
    files = scripts.project()
    edit = "sed -i s/a/b/ /workspace/utils/bench_serving/benchmark_serving.py\nrun_client"
    files[scripts.SCRIPT] = files[scripts.SCRIPT].replace("run_client", edit)
    assert outcome(submitted("engine-patches", files)) == "hold"


@pytest.mark.parametrize(
    "script",
    [
        f"sha256sum {CLIENT} > /logs/sum; cksum {CLIENT}; sed -n 1p {CLIENT}",
        f"cp -r {ROOT}/infx /logs/; tar cf /logs/a.tar {ROOT}/infx",
        f"""python3 -c "print(open('{CLIENT}').read())" """,
        f"git -C {ROOT} rev-parse HEAD > {ROOT}/commit.txt",
        f"cp /configs/notes/a.txt {ROOT}; cp -r /configs/notes {ROOT}",
        f'echo > "{ROOT}/result_$(hostname).json"',
        f"rm -rf {ROOT}/infx/bench/__pycache__",
    ],
)
def test_reading_the_harness_passes(script):
    result = beside_the_harness(script)
    assert result.codes == [], said(result)
