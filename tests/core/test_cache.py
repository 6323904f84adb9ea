"""Launches that are taken from an earlier run must be those that a new run would find."""

import os
import pickle
import zlib
from dataclasses import asdict, replace

import msgspec
import pytest

from reviewbot.benchmarks.project import find_project
from reviewbot.errors import ServiceError
from reviewbot.evidence import cache, documents, packing
from reviewbot.evidence.outside import LocalSource, Outside
from reviewbot.evidence.tree import SUBMODULE, Entry
from reviewbot.launch import batch
from reviewbot.launch.snapshot import Snapshot
from reviewbot.policy.load import shipped_policy
from reviewbot.yamlfile import parse_yaml
from tests.support import scripts
from tests.support.repo import MASTER, PROJECT, RECIPE, Link, MemoryBlobs, commit, edited, tree_of
from tests.support.scripts import LIBRARY, SCRIPT

PROBING = scripts.project(
    before="""\
[[ -f /workspace/benchmarks/extra.sh ]] && export HAS_FILE=1
[[ -d /workspace/benchmarks/tunings ]] && export HAS_FOLDER=1
export PATCHES=$(echo /workspace/benchmarks/patches/*)
source /workspace/benchmarks/chosen.sh
python3 /workspace/benchmarks/helper.py
"""
) | {
    "benchmarks/patches/a.diff": "",
    "benchmarks/chosen.sh": Link("one.sh"),
    "benchmarks/one.sh": "export CHOSEN=1\n",
    "benchmarks/two.sh": "export CHOSEN=2\n",
    "benchmarks/helper.py": "import tidy\n",
    "benchmarks/tidy.py": "open('/tmp/a', 'w')\n",
}
OFFLOADING = edited(
    edited(PROJECT, MASTER, "kv-offloading: none", "kv-offloading: dram"),
    MASTER,
    "- search-space:",
    "- dram-utilization: 0.5\n      search-space:",
)


@pytest.fixture
def work(monkeypatch):
    """The points that were resolved for the cache rather than taken from it."""
    done, resolve = [], batch.resolve_point
    monkeypatch.setattr(batch, "resolve_point", lambda *it: done.append(it[1]) or resolve(*it))
    return done


def launches(files, cached=True, policy=None, sources=None, eval_only=False):
    tree = tree_of(files) if isinstance(files, dict) else files
    project = find_project(tree, policy or shipped_policy())
    snapshot = Snapshot(project, Outside(True, sources or {}), cached=cached)
    found = [snapshot.resolve(point, eval_only) for point in snapshot.points]
    assert [each.point for each in found] == list(snapshot.points)
    return [
        (asdict(replace(each, point=None, recipe=None)), each.recipe and each.recipe.places)
        for each in found
    ]


def kept_files():
    return [path for path in cache.cache_folder().glob("computed/*/*") if path.is_file()]


@pytest.mark.parametrize("files", [PROBING, PROJECT], ids=["script", "recipe"])
def test_a_second_run_resolves_nothing(files, work):
    first = launches(files)
    assert work
    work.clear()
    assert launches(files | {"benchmarks/unrelated.sh": ":\n"}) == first
    assert not work
    assert first == launches(files, cached=False)


@pytest.mark.parametrize(
    ("before", "change"),
    [
        (PROBING, {SCRIPT: PROBING[SCRIPT].replace("tokens 3", "tokens 4")}),
        (PROBING, {LIBRARY: PROBING[LIBRARY] + "export ADDED=1\n"}),
        (PROBING, {MASTER: PROBING[MASTER].replace("Demo-FP8", "Other-FP8")}),
        (PROBING, {"benchmarks/extra.sh": ""}),
        (PROBING, {"benchmarks/tunings/any.json": ""}),
        (PROBING, {"benchmarks/patches/b.diff": ""}),
        (PROBING, {"benchmarks/chosen.sh": Link("two.sh")}),
        (PROBING, {"benchmarks/one.sh": None}),
        (PROBING, {"benchmarks/tidy.py": "open('/tmp/b', 'w')\n"}),
        (PROBING, {"runners/launch_b200-lab.sh": "exit 1\n"}),
        (PROJECT, {RECIPE: PROJECT[RECIPE].replace("0.85", "0.9")}),
        (PROJECT, {"configs/srt-recipes/agentic.yaml": "benchmark: {type: custom, command: x}\n"}),
    ],
    ids=lambda value: next(iter(value)) if len(value) == 1 else "",
)
def test_a_change_to_anything_consulted_is_seen(before, change):
    old, new = launches(before), launches(before | change)
    assert new != old
    assert new == launches(before | change, cached=False)


def test_a_change_to_what_a_points_fields_come_from_is_seen(work):
    launches(OFFLOADING)
    work.clear()
    launches(edited(OFFLOADING, "configs/runners.yaml", "2_000_000", "1_000_000"))
    assert {point.fields["total-cpu-dram-gb"] for point in work} == {524}


def test_both_sides_of_a_change_stay_in_the_cache(work):
    sides = [PROBING, PROBING | {"benchmarks/extra.sh": ""}]
    first = list(map(launches, sides))
    work.clear()
    assert list(map(launches, sides)) == first
    assert not work


def test_evals_are_kept_apart():
    files = scripts.project(flags='--max-model-len "$EVAL_ONLY"')
    assert launches(files) != launches(files, eval_only=True)


def test_lines_follow_an_entry_that_moved(work):
    moved = PROBING | {MASTER: "# A note.\n\n" + PROBING[MASTER]}
    old = launches(PROBING)
    work.clear()
    assert launches(moved) == launches(moved, cached=False) != old
    assert not work


def test_lines_follow_a_row_that_moved_within_its_entry():
    moved = edited(PROBING, MASTER, "  scenarios:", "  # A note.\n  scenarios:")
    old = launches(PROBING)
    assert launches(moved) == launches(moved, cached=False) != old


def test_another_policy_is_not_answered_from_the_cache():
    policy = shipped_policy()
    blind = msgspec.structs.replace(policy.scripts, servers={})
    assert launches(PROBING)[0][0]["launches"]
    found = launches(PROBING, policy=msgspec.structs.replace(policy, scripts=blind))
    assert not found[0][0]["launches"]


def test_another_release_is_not_answered_from_the_cache(work, monkeypatch):
    launches(PROBING)
    work.clear()
    monkeypatch.setattr(packing, "_code", lambda: b"another release")
    launches(PROBING)
    assert work


def test_an_upstream_repository_that_comes_within_reach_is_read(tmp_path):
    pinned = commit(tmp_path, {"configs/prepare.sh": "pip install shipped\n"})
    files = edited(PROJECT, RECIPE, "  name: demo\n", "  name: demo\n  setup_script: prepare.sh\n")
    tree = tree_of(files)
    tree = replace(tree, entries={**tree.entries, "utils/srt-slurm": Entry(SUBMODULE, pinned)})
    sources = {"nvidia/srt-slurm": LocalSource(str(tmp_path))}
    assert "unreadable" in str(launches(tree))
    assert "pip install shipped" in str(launches(tree, sources=sources))
    assert "unreadable" in str(launches(tree))


def test_an_outage_is_not_remembered():
    tree = tree_of(PROBING)

    class Failing(MemoryBlobs):
        def read(self, blob):
            if blob == tree.blob_id(LIBRARY):
                raise ServiceError("the server is away")
            return self[blob]

    assert "the server is away" in str(launches(replace(tree, blobs=Failing(tree.blobs))))
    assert launches(tree) == launches(tree, cached=False)


@pytest.mark.parametrize("position", [0, 0.1, 0.5, 0.9, 0.999])
@pytest.mark.parametrize("cut", [False, True], ids=["altered", "cut short"])
def test_a_damaged_file_is_passed_over(position, cut, work):
    first = launches(PROBING)
    (path,) = kept_files()
    content = path.read_bytes()
    at = int(position * len(content))
    path.write_bytes(content[:at] + (b"" if cut else bytes([content[at] ^ 1]) + content[at + 1 :]))
    work.clear()
    assert launches(PROBING) == first
    assert work


def test_a_file_in_the_cache_cannot_run_code(tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(packing.Damaged):
        packing.unpacked(zlib.compress(pickle.dumps(Planted())), (), {})
    assert not (tmp_path / "made").exists()


def test_a_cache_that_cannot_be_written_changes_nothing(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("REVIEWBOT_CACHE", str(tmp_path / "file"))
    assert launches(PROBING) == launches(PROBING, cached=False)


def test_nothing_is_kept_unless_asked():
    launches(PROBING, cached=False)
    assert not kept_files()


def test_the_oldest_results_go_when_the_cache_is_full(monkeypatch):
    monkeypatch.setattr(cache, "MAX_COMPUTED_BYTES", 25)
    for age, key in enumerate(["newer", "older"], 1):
        cache.keep_computed(key, "v", b"0123456789")
        os.utime(cache.computed(key)[0], (0, 10_000 - age))
    os.utime(cache.cache_folder() / "computed/.tidied", (0, 0))
    cache.keep_computed("newest", "v", b"0123456789")
    assert {path.parent.name for path in kept_files()} == {"newer", "newest"}


def test_a_parsed_file_comes_back_with_its_lines_and_types(monkeypatch):
    head = "a: 1\na: {day: 2026-01-02, at: 2026-01-02 03:04:05+01:00, raw: !!binary aGk=}\n"
    text = head + "list:\n" + "- item\n" * 1000
    expected = parse_yaml(text, "x.yaml")
    documents.cached_yaml(text, "x.yaml")
    assert documents.cached_yaml(text, "y.yaml").data.where.path == "y.yaml"
    monkeypatch.delattr(documents, "parse_yaml")
    kept = documents.cached_yaml(text, "x.yaml")
    assert kept == expected
    assert kept.data.places == expected.data.places
    assert kept.data["list"].places == expected.data["list"].places


def test_a_document_with_nan_equals_itself_in_a_later_run():
    text = "odd: .NaN\nlist:\n" + "- item\n" * 1000
    assert documents.cached_yaml(text, "x.yaml") == documents.cached_yaml(text, "x.yaml")
