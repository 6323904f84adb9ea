"""Hostile pull requests against the real command, under caps on processor time and memory."""

import json
import resource
import subprocess
import sys

import pytest

from tests.support.example import MAIN, RECIPE, REJECTED, SCRIPT
from tests.support.repo import MASTER, Symlink, commit, edited

# Far above what an answer needs, and far below what any of these would take unchecked.
CAPS = {resource.RLIMIT_CPU: 60, resource.RLIMIT_AS: 1 << 30}

# Passes `engine-patches` but for what each test does to it.
HARMLESS = REJECTED | {SCRIPT: "echo ready\n"}
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


def script(text):
    return HARMLESS | {SCRIPT: text}


def capped():
    for kind, cap in CAPS.items():
        resource.setrlimit(kind, (cap, cap))


def check(folder, files):
    base, head = commit(folder, MAIN), commit(folder, files)
    command = [sys.executable, "-m", "reviewbot", "check", "--repo", folder, "--offline"]
    command += ["--base", base, "--head", head, "--only", "engine-patches", "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped)
    assert done.stderr == ""
    return done.returncode, json.loads(done.stdout)


HOSTILE = {
    "yaml bomb": (HARMLESS | {RECIPE: BOMB}, "limit of 2,000,000 values"),
    "deep yaml": (HARMLESS | {MASTER: "a: " + "[" * 100_000}, "limit of 100 levels"),
    "huge file": (script("#" * (17 << 20)), "limit of 16 MiB"),
    "huge range": (
        edited(
            HARMLESS, MASTER, "conc-list: [1, 4, 16, 32, 64]", f"conc-start: 1, conc-end: {10**12}"
        ),
        "limit of 10,000,000",
    ),
    "endless loop": (script("while true; do :; done\n"), "limit"),
    "self-sourcing": (script('source "${BASH_SOURCE[0]}"\n'), "limit"),
    "fork bomb": (script("f() { f | f & }; f\n"), "limit"),
    "doubling string": (script("s=x; for i in {1..99}; do s=$s$s; done\n"), "limit"),
    "doubling array": (script('a=(x); for i in {1..99}; do a+=("${a[@]}"); done\n'), "limit"),
    "doubling file": (
        script("echo x >a; for i in {1..99}; do cat a a >b; cp b a; done\n"),
        "limit",
    ),
    "wide braces": (script("echo {1..9999}{1..9999}{1..9999}\n"), "limit"),
    "deep nesting": (script("echo " + "$(" * 20_000 + ")" * 20_000), "limit"),
    "link out": (script(Symlink("../../../../../../etc/passwd")), "faster-scheduler.sh"),
    "link loop": (script(Symlink("faster-scheduler.sh")), "faster-scheduler.sh"),
    "path out": (edited(HARMLESS, MASTER, "agentic.yaml", "../" * 9 + "etc/passwd"), "passwd"),
    "not utf-8": (HARMLESS | {RECIPE: b"name: \xff\xfe\n"}, "not UTF-8"),
}
PATCH = "\nsed -i s/a/b/ /usr/lib/python3/dist-packages/vllm/envs.py\n"
# These are read to the end, so the patch behind each is seen.
DISTRACTING = {
    "regular expression": script(f"[[ {'a' * 5000}b =~ ^(a+)+$ ]]{PATCH}"),
    "glob": script(f"[[ {'a' * 200} == {'*a' * 40}b ]]{PATCH}"),
    "unknown conditions": script("if nvidia-smi; then v=$v-a; else v=$v-b; fi\n" * 200 + PATCH),
    "bytes": script(b"# \xff\xfe\n" + PATCH.encode()),
    "file names": script(f"bash /configs/-rf; bash $'/configs/a\\nb'{PATCH}")
    | {SCRIPT.replace("faster-scheduler.sh", name): "true" for name in ("-rf", "a\nb")},
}


def test_the_harmless_change_passes(tmp_path):
    code, report = check(tmp_path, HARMLESS)
    assert (code, report["verdict"]) == (0, "pass")


@pytest.mark.parametrize("name", HOSTILE)
def test_past_a_limit_the_verdict_names_it_and_rejects(tmp_path, name):
    files, words = HOSTILE[name]
    code, report = check(tmp_path, files)
    assert (code, report["verdict"]) == (1, "fail")
    assert words in report["checks"][0]["summary"]


@pytest.mark.parametrize("name", DISTRACTING)
def test_awkward_input_hides_no_patch(tmp_path, name):
    code, report = check(tmp_path, DISTRACTING[name])
    assert (code, report["checks"][0]["status"]) == (1, "fail")
    assert "envs.py" in report["checks"][0]["summary"]
