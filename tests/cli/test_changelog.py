import pytest
import yaml

from tests.support.cli import run
from tests.support.november import SPLIT, VIDEO, VIDEO_RECIPE, WORLD
from tests.support.repo import CHANGELOG, CONFIG, MASTER, PROJECT, RECIPE, commit, edited

FOLDER = {"perf-changelog/README.md": "One file for each pull request.\n"}
SETTINGS = "benchmarks/runtime_settings.sh"
RETUNED = edited(WORLD, RECIPE, "0.85", "0.9")
LONGER = edited(WORLD, MASTER, "[4, 8]", "[4, 8, 16]")
WITHOUT_FIRST = WORLD[MASTER].removeprefix(PROJECT[MASTER])

# Each change, with the keys to sweep and those to retire.
CHANGES = {
    "retuned": (RETUNED, [CONFIG], []),
    "longer": (LONGER, [CONFIG], []),
    "shorter": (edited(WORLD, MASTER, "[4, 8]", "[4]"), [CONFIG], []),
    "image": (edited(WORLD, MASTER, "openai:v1.0.0", "openai:v2.0.0"), [SPLIT], []),
    "video": (edited(WORLD, VIDEO_RECIPE, "--num-gpus", "--omni, --num-gpus"), [VIDEO], []),
    "deleted": (WORLD | {MASTER: WITHOUT_FIRST}, [], [CONFIG]),
    "renamed and retuned": (edited(RETUNED, MASTER, CONFIG, "other"), ["other"], [CONFIG]),
    "shared": (WORLD | {SETTINGS: "export A=1\n"}, [CONFIG, SPLIT, VIDEO], []),
    "odd text": (edited(WORLD, RECIPE, "0.85", r'''"a'\n- x: #\e\u2028`"'''), [CONFIG], []),
}


@pytest.fixture
def changelog(tmp_path, capsys):
    def written(base, head, *args):
        if base:
            commit(tmp_path, base)
        for path, text in head.items():
            if text != (base or {}).get(path) and path != CHANGELOG:
                (tmp_path / path).write_text(text)
        return run(capsys, "changelog", "--repo", tmp_path, "--base", "main", "--offline", *args)

    return written


def faults(capsys, folder, *args):
    common = ("--repo", folder, "--base", "main", "--offline", "--format", "json", *args)
    report = run(capsys, "check", *common, "--only", "consistency,append-only,coverage").json
    found = (finding for check in report["checks"] for finding in check["findings"])
    about = ("changelog", "retired", "unswept", "untold", "video-not", "append-only", "broken")
    return [one["code"] for one in found if any(word in one["code"] for word in about)]


@pytest.mark.parametrize("layout", [{}, FOLDER], ids=["list", "folder"])
@pytest.mark.parametrize(("head", "swept", "retired"), CHANGES.values(), ids=CHANGES)
def test_the_entry_is_what_the_checks_ask_for(
    changelog, tmp_path, capsys, layout, head, swept, retired
):
    changelog(WORLD | layout, head, "--print")
    assert faults(capsys, tmp_path, "--pr", 7)
    assert changelog(None, {}, "--pr", 7).code == 0
    assert faults(capsys, tmp_path, "--pr", 7) == []
    data = yaml.safe_load(
        (tmp_path / ("perf-changelog/7.yaml" if layout else CHANGELOG)).read_text()
    )
    entries = [data] if layout else data[1:]
    keys = {bool(entry.get("retired")): entry["config-keys"] for entry in entries}
    assert keys.get(False, []) == swept
    assert keys.get(True, entries[0].get("retired-keys", [])) == retired


def test_the_description_has_old_and_new_values_and_the_link_is_upstreams(changelog):
    (entry,) = yaml.safe_load(changelog(WORLD, RETUNED, "--print", "--pr", 7).out)
    assert entry == {
        "config-keys": [CONFIG],
        "scenario-type": ["agentic-coding"],
        "description": ["Change `--mem-fraction-static` from `0.85` to `0.9`."],
        "pr-link": "https://example.invalid/pull/7",
    }


@pytest.mark.parametrize(
    "old", [WORLD[CHANGELOG].replace("\n", "\r\n"), WORLD[CHANGELOG].rstrip(), "", None]
)
def test_earlier_bytes_stay_as_they_are(changelog, tmp_path, capsys, old):
    changelog(WORLD | {CHANGELOG: old}, RETUNED)
    assert (tmp_path / CHANGELOG).read_bytes().startswith((old or "").encode())
    assert faults(capsys, tmp_path) == []


def test_an_entry_is_replaced_only_when_asked_and_keeps_its_switches(changelog, tmp_path):
    changelog(WORLD, RETUNED)
    file = tmp_path / CHANGELOG
    file.write_text(by_hand := file.read_text() + "  all-evals: true\n")
    assert (changelog(None, {}).code, file.read_text()) == (2, by_hand)
    changelog(None, edited(WORLD, RECIPE, "0.85", "0.7"), "--replace")
    _, entry = yaml.safe_load(file.read_text())
    assert (entry["all-evals"], "0.7" in entry["description"][0]) == (True, True)


def test_the_number_replaces_the_placeholder_file(changelog, tmp_path):
    changelog(WORLD | FOLDER, RETUNED)
    changelog(None, {}, "--replace", "--pr", 7)
    assert [file.name for file in (tmp_path / "perf-changelog").glob("*.yaml")] == ["7.yaml"]


def test_append_only_is_written_only_where_it_holds(changelog, tmp_path, capsys):
    assert changelog(WORLD, LONGER, "--append-only").code == 0
    assert yaml.safe_load((tmp_path / CHANGELOG).read_text())[1]["append-only"] is True
    assert faults(capsys, tmp_path) == []
    assert changelog(None, RETUNED, "--append-only", "--replace").code == 2
    assert changelog(None, {}, "--replace").code == 0
    assert faults(capsys, tmp_path) == []


def test_a_change_of_no_launch_gets_no_entry(changelog, tmp_path):
    assert changelog(WORLD, {RECIPE: "# A remark.\n" + WORLD[RECIPE]}).code == 0
    assert (tmp_path / CHANGELOG).read_text() == WORLD[CHANGELOG]


def test_nothing_is_written_over_history_or_through_a_link(changelog, tmp_path):
    commit(tmp_path, WORLD)
    file, reworded = tmp_path / CHANGELOG, WORLD[CHANGELOG].replace("First", "1st")
    file.write_text(reworded)
    assert (changelog(None, RETUNED).code, file.read_text()) == (2, reworded)
    (tmp_path / "other").write_text(WORLD[CHANGELOG])
    file.unlink()
    file.symlink_to("other")
    assert (changelog(None, {}).code, file.read_text()) == (2, WORLD[CHANGELOG])
