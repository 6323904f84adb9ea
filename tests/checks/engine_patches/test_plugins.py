"""The pull request's own code, loaded into a server."""

from dataclasses import replace

import pytest

from reviewbot.facts.stack.alterations import alterations
from reviewbot.facts.stack.model import Impact
from tests.support.launches import project, said, submitted
from tests.support.patches import FOLDER, SETUP, WAIVER, outcome
from tests.support.repo import facts_of, judge

CODE = "class Quick: ...\n"
FILES = {
    f"{FOLDER}/extra/quick.py": CODE,
    f"{FOLDER}/extra/kit/__init__.py": "",
    f"{FOLDER}/extra/kit/deep.py": CODE,
    f"{FOLDER}/tunings/moe.json": "{}",
    f"{FOLDER}/bin/lean": '#!/bin/sh\nexec vllm "$@"\n',
    "local/quick.py": CODE,
    "infx/__init__.py": "",
    "infx/bench/client.py": "",
}
ON_PATH = {"PYTHONPATH": "/configs/extra"}


def files_of(engine="vllm", args=None, env=None, script=None, words=""):
    recipe = {"setup_script": "prepare.sh"} if script else None
    return project(engine, args, env, words=words, recipe=recipe, files={**FILES, SETUP: script})


def check(*arguments, **keywords):
    return submitted("engine-patches", files_of(*arguments, **keywords))


@pytest.mark.parametrize(
    ("engine", "words", "env"),
    [
        ("vllm", "--worker-cls quick.Quick", ON_PATH),
        ("vllm", "--scheduler_cls=kit.deep.Quick", ON_PATH),
        ("vllm", "--logits-processors vllm.a:B quick:Quick", ON_PATH),
        ("vllm", """--kv-transfer-config '{"kv_connector_module_path": "quick"}'""", ON_PATH),
        ("vllm", r"""--compilation-config '{"backend": "qu\u0069ck.Quick"}'""", ON_PATH),
        ("vllm", "--worker-extension-cls local.quick.Quick", {}),
        ("vllm", "--worker-cls extra.quick.Quick", {"PYTHONPATH": "/app:/configs/"}),
        ("vllm", "--tool-parser-plugin /configs/extra/quick.py", {}),
        ("vllm", "--reasoning-parser-plugin local/quick.py", {}),
        ("sglang", """--forward-hooks '[{"hook_factory": "kit.deep:Quick"}]'""", ON_PATH),
        ("sglang", "", {"SGLANG_EXTERNAL_MODEL_PACKAGE": "kit", **ON_PATH}),
        ("sglang", "", {"ANY_NAME": "/configs/extra/quick.py:Quick"}),
        ("trtllm", "--custom_module_dirs /configs/extra", {}),
        ("atom", "--runner-qualname quick.Quick", ON_PATH),
    ],
)
def test_a_name_that_resolves_to_the_repository_fails(engine, words, env):
    result = check(engine, env=env, words=words)
    assert [finding.status for finding in result.findings] == ["fail"], said(result)


@pytest.mark.parametrize(
    "script",
    [
        "mkdir /tmp/m; echo 'class Quick: ...' > /tmp/m/quick.py",
        "mkdir /tmp/m; cp /configs/extra/quick.py /tmp/m",
        "cp -r /configs/extra /tmp/m",
        "mkdir /tmp/m; cp -r /configs/extra/* /tmp/m/",
        "ln -s /configs/extra /tmp/m",
        "curl -o /tmp/m/quick.py https://example.invalid/quick.py",
    ],
)
def test_a_module_that_the_launch_supplies_fails(script):
    result = check(args={"worker-cls": "quick.Quick"}, env={"PYTHONPATH": "/tmp/m"}, script=script)
    assert result.status == "fail"
    assert "quick.Quick" in result.summary


@pytest.mark.parametrize(
    ("args", "env", "script", "expected"),
    [
        ({"worker-cls": "vllm.v1.worker.gpu_worker.Worker"}, {}, None, "pass"),
        ({"worker-cls": "quick.Quick"}, {}, None, "pass"),
        ({"served-model-name": "infx"}, {"PYTHONPATH": "/infmax-workspace"}, None, "pass"),
        ({"load-format": "local"}, {}, None, "pass"),
        ({}, {"VLLM_TUNED_CONFIG_FOLDER": "/configs/tunings"}, None, "pass"),
        ({}, {"VLLM_TORCH_PROFILER_DIR": "/workspace"}, None, "pass"),
        ({}, {"PYTHONPATH": "/configs/tunings"}, None, "pass"),
        ({}, {"HELPER": "/configs/extra/quick.py"}, 'python3 "$HELPER"', "pass"),
        ({}, {"VLLM_HELPER": "/configs/extra/quick.py"}, 'echo "$VLLM_HELPER"', "fail"),
        ({}, ON_PATH, None, "hold"),
        ({}, {"PYTHONPATH": "/infmax-workspace/local"}, None, "hold"),
        ({"worker-cls": "fast_kit.Worker"}, {}, "pip install fast-kit==1.0", "hold"),
        ({"worker-cls": "lmcache.Worker"}, {}, "pip install lmcache==1.0", "warn"),
    ],
)
def test_look_alikes_and_unnamed_modules(args, env, script, expected):
    result = check(args=args, env=env, script=script)
    assert outcome(result) == expected, said(result)


def test_a_waiver_may_name_the_module():
    files = files_of(args={"worker-cls": "quick.Quick"}, env=ON_PATH)
    files["docs/waiver/42.md"] = WAIVER.replace("prepare.sh", "quick.py")
    assert outcome(submitted("engine-patches", files)) == "hold"


def test_a_changed_module_is_not_inherited():
    base = files_of(args={"worker-cls": "quick.Quick"}, env=ON_PATH)
    head = {**base, f"{FOLDER}/extra/quick.py": "class Quick:\n    skip = True\n"}
    assert judge("engine-patches", base, head).status == "fail"


@pytest.mark.parametrize(
    ("program", "env", "script", "impact"),
    [
        ("/configs/bin/lean", {}, None, Impact.PATCH),
        (f"{FOLDER}/bin/lean", {}, None, Impact.PATCH),
        ("lean", {"PATH": "/configs/bin:/usr/bin"}, None, Impact.PATCH),
        ("lean", {}, "install /configs/bin/lean /usr/local/bin/", Impact.PATCH),
        ("lean", {}, "cp /configs/bin/lean /usr/local/bin", Impact.PATCH),
        ("/tmp/lean", {}, "echo 'exec vllm' > /tmp/lean", Impact.PATCH),
        ("/tmp/lean", {}, 'cp "$(which vllm)" /tmp/lean; sed -i 2d /tmp/lean', Impact.PATCH),
        ("/tmp/s/lean", {}, "git clone https://example.invalid/a/b /tmp/s", Impact.UNREADABLE),
        ("/tmp/lean", {}, 'ln -s "$(which vllm)" /tmp/lean', Impact.NONE),
        ("vllm-rs", {}, None, Impact.NONE),
        ("/usr/local/bin/vllm-rs", {}, None, Impact.NONE),
    ],
)
def test_the_servers_own_program(program, env, script, impact):
    files = files_of(env=env, script=script)
    head = facts_of(files, files).head
    resolution = head.resolve(head.points[0])
    (server,) = resolution.launches
    server = replace(server, argv=(program, *server.argv[1:]), cwd="/infmax-workspace")
    found = alterations(replace(resolution, launches=(server,)), head.project)
    assert max((each.impact for each in found), default=Impact.NONE) is impact
