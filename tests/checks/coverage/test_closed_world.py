"""Whatever was never seen is held, wherever it is put."""

import posixpath
import random
import string

import pytest
import yaml

from tests.support.november import (
    CHANGELOG,
    MASTER,
    PATCH,
    RECIPE,
    RUNNERS,
    SETUP,
    SPLIT_RECIPE,
    WORLD,
    holds,
    problems,
    verdict,
    with_script,
)

SEED = 11
DECLARATIONS = [path for path in WORLD if path.endswith(".yaml") and path != CHANGELOG]
# Here a new key is a new setting of the launch, or names a thing that no point uses.
OPEN = {"args", "env", "environment", "mounts"}
NAMES = {"labels", "clusters", "entries", "volumes", "fabric"}


def mappings(value, path=()):
    if isinstance(value, dict):
        yield path
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from mappings(inner, (*path, key))


def places(is_wanted):
    found = [(f, path) for f in DECLARATIONS for path in mappings(yaml.safe_load(WORLD[f]))]
    wanted = [
        (f, path) for f, path in found if (f, path) != (MASTER, ()) and is_wanted(set(path[-1:]))
    ]
    return pytest.mark.parametrize(("file", "path"), wanted, ids=lambda one: str(one)[-40:])


def never_seen(*salt):
    return "x" + "".join(random.Random(f"{SEED}{salt}").choices(string.ascii_lowercase, k=9))


def with_key(file, path, key, value):
    data = block = yaml.safe_load(WORLD[file])
    for step in path:
        block = block[step]
    block[key] = value
    return WORLD | {file: yaml.safe_dump(data, sort_keys=False)}


def test_the_world_itself_is_known():
    assert not problems(verdict(WORLD, WORLD, audit=True), "coverage")


@places(lambda last: not last & (OPEN | NAMES))
def test_a_never_seen_key_is_one_hold_with_its_name_and_line(file, path):
    key = never_seen(file, path)
    row = {"tp": 8, "conc-list": [1], "srt-recipe": "agentic.yaml", "worker": {"tp": 8}}
    scalars = ["on", 7, ["a"], {"inner": 1}]
    value = (
        [{"search-space": [row]}]
        if path[-1:] == ("scenarios",)
        else random.Random(key).choice(scalars)
    )
    head = with_key(file, path, key, value)
    (hold,) = holds(verdict(WORLD, head, checks=["coverage"]))
    assert key in hold.message
    assert key in head[hold.where.path].splitlines()[hold.where.line - 1]


@places(lambda last: last & OPEN)
def test_a_new_setting_is_a_changed_launch_and_no_hold(file, path):
    found = verdict(
        WORLD,
        with_key(file, path, never_seen(file, path), "/x"),
        checks=["coverage", "append-only"],
    )
    assert not holds(found)
    assert found.changes


@pytest.mark.parametrize("folder", sorted({posixpath.dirname(path) for path in WORLD} - {"docs"}))
@pytest.mark.parametrize("ending", ["", ".py", ".bin"])
def test_a_never_seen_file_is_one_hold(folder, ending):
    path = posixpath.join(folder, never_seen(folder) + ending)
    (hold,) = holds(verdict(WORLD, WORLD | {path: "FAST = 1\n"}))
    assert hold.where.path == path


FOUND_BY = {
    "name": ("source /configs/b.sh", f"{SETUP}/b.sh"),
    "computed name": ("x=b; source /configs/tune-$x.sh", f"{SETUP}/tune-b.sh"),
    "glob": ("for f in /infmax-workspace/lib/*.sh; do . $f; done", "lib/new.sh"),
    "find": ("for f in $(find /infmax-workspace/lib -type f); do . $f; done", "lib/deep/new"),
    "no ending": ("bash /infmax-workspace/lib/step", "lib/step"),
    "a test": ("bash /infmax-workspace/utils/tests/test_it.sh", "utils/tests/test_it.sh"),
    "a page": ("source /infmax-workspace/docs/guide.md", "docs/guide.md"),
    "relative path": ("source lib/step", "lib/step"),
    "a test for it": ("if [ -f /configs/x/on ]; then . /configs/x/on; fi", f"{SETUP}/x/on"),
}


def audit_failures(files):
    found = verdict(files, files, audit=True)
    return {one.message for one in problems(found) if one.status != "warn"}


def assert_check_reports_what_audit_newly_fails(base, head):
    new = audit_failures(head) - audit_failures(base)
    assert new
    assert new <= {one.message for one in problems(verdict(base, head)) if one.status != "warn"}


@pytest.mark.parametrize("way", FOUND_BY)
def test_check_reports_a_patch_however_the_script_finds_it(way):
    code, path = FOUND_BY[way]
    present = {} if path.endswith(("new", "new.sh", "/on")) else {path: "true\n"}
    base = with_script(code + "\n") | {"lib/old.sh": "true\n"} | present
    assert_check_reports_what_audit_newly_fails(base, base | {path: PATCH})


@pytest.mark.parametrize("seed", range(30))
def test_check_reports_what_audit_newly_fails_at_the_end_of_any_chain(seed):
    chance = random.Random(SEED + seed)
    folders = ["lib", "utils/tests", "docs", "experimental/x", "benchmarks/deprecated", SETUP]
    paths = [
        f"{chance.choice(folders)}/d{n}/step{n}{chance.choice(['', '.sh', '.md', '.txt'])}"
        for n in range(chance.randint(1, 4))
    ]

    def call(path):
        whole = f"/infmax-workspace/{path}"
        folder, name = posixpath.split(whole)
        ways = [f"source {whole}", f"bash {path}", f"n={name[2:]}; . {folder}/st$n"]
        return chance.choice([*ways, f"for f in {folder}/*; do source $f; done"]) + "\n"

    base = with_script(call(paths[0])) | dict(
        zip(paths, [*map(call, paths[1:]), "true\n"], strict=True)
    )
    assert_check_reports_what_audit_newly_fails(base, base | {chance.choice(paths): PATCH})


@pytest.mark.parametrize(
    ("base", "changes"),
    [
        (WORLD, {"sglang/__init__.py": ""}),
        (WORLD, {"benchmarks/runtime_settings.sh": "export LD_PRELOAD=/data/fast.so\n"}),
        (WORLD, {RUNNERS: WORLD[RUNNERS].replace(": /cache", f": {PATCH.split()[-1]}")}),
        (WORLD, {"configs/srt-recipes/agentic.yaml": None}),
        (WORLD, {f"{SETUP}/vllm-router.sh": None}),
        (WORLD, {SPLIT_RECIPE: None}),
        (
            with_script(f"[ -f /configs/off/yes ] || {PATCH}") | {f"{SETUP}/off/yes": ""},
            {f"{SETUP}/off/yes": None},
        ),
        (
            with_script("python3 /infmax-workspace/lib/a.py\n")
            | {"lib/a.py": "import b\n", "lib/b.py": "pass\n"},
            {"lib/b.py": f"open('{PATCH.split()[-1]}', 'w').write('')\n"},
        ),
        (
            WORLD
            | {RECIPE: WORLD[RECIPE].replace("PYTHONUNBUFFERED: '1'", "PYTHONPATH: /configs")},
            {f"{SETUP}/sitecustomize.py": "pass\n"},
        ),
    ],
)
def test_check_reports_what_audit_newly_fails_without_a_script_changing(base, changes):
    assert_check_reports_what_audit_newly_fails(base, base | changes)


def test_an_image_bump_is_held_by_nothing():
    head = WORLD | {MASTER: WORLD[MASTER].replace(":v1", ":v2")}
    found = verdict(WORLD, head, "'*'")
    assert not holds(found)
    assert not any(result.blocks for result in found.results)
