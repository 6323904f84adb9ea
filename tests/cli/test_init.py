import json
import shutil
from importlib import metadata
from types import SimpleNamespace

import jsonschema
import pytest
import yaml

from reviewbot.cli.main import main
from reviewbot.maintenance.workflows import PLACEHOLDER
from reviewbot.policy.load import REPOSITORY_POLICY, load_policy, read_file, shipped_policy
from tests.support import ROOT
from tests.support.repo import commit

ACTION = "example/reviewbot@" + "a" * 40
GATE = ".github/workflows/reviewbot.yml"


@pytest.fixture
def init(tmp_path, capsys):
    (tmp_path / ".git").mkdir()

    def run(*arguments, folder=tmp_path):
        code = main(["init", "--repo", str(folder), *arguments])
        return code, "".join(capsys.readouterr())

    return run


def test_it_writes_three_workflows_and_a_policy_at_the_top(init, tmp_path):
    (tmp_path / "deep").mkdir()
    code, said = init("--action", ACTION, folder=tmp_path / "deep")
    written = sorted(path.name for path in (tmp_path / ".github").rglob("*.y*ml"))
    assert written == [
        "reviewbot-nightly.yml",
        "reviewbot-relay.yml",
        "reviewbot.yaml",
        "reviewbot.yml",
    ]
    assert (code, said.count("wrote")) == (0, 4)
    assert f"uses: {ACTION}" in (tmp_path / GATE).read_text()


def test_the_starter_policy_only_begins_the_trial_until_its_examples_are_switched_on(
    init, tmp_path
):
    assert "trial mode" in init()[1]
    assert policy_in(tmp_path).gate.mode == "trial"
    assert policy_in(tmp_path).checks == shipped_policy().checks
    starter = (tmp_path / REPOSITORY_POLICY).read_text()
    head, _, examples = starter.partition("\n\n##")
    edited = head + f"\n##{examples}".replace("\n# ", "\n")
    policy = load_policy(None, lambda _: edited.encode())
    assert policy.checks["recipe-match"].advisory
    assert policy.at("runs.frontier-points") == 6


def policy_in(folder):
    return load_policy(None, lambda path: read_file(str(folder / path)))


def test_run_again_it_moves_the_pin_and_never_touches_the_policy(init, tmp_path):
    init("--action", ACTION)
    (tmp_path / REPOSITORY_POLICY).write_text("extends: strict\n")
    assert init()[1].count("unchanged") == 3
    newer = ACTION.replace("aaaa", "bbbb")
    _, said = init("--action", newer, "--force")
    assert (said.count("updated"), "trial" in said) == (2, False)
    assert not any(ACTION in file.read_text() for file in tmp_path.glob(".github/workflows/*"))
    assert (tmp_path / REPOSITORY_POLICY).read_text() == "extends: strict\n"


@pytest.mark.parametrize("is_committed", [True, False])
def test_it_updates_the_first_releases_workflows_and_loses_nothing(init, tmp_path, is_committed):
    (tmp_path / ".git").rmdir()
    commit(tmp_path, {})
    shutil.copytree(ROOT / "tests/whole/released/workflows", tmp_path / ".github/workflows")
    old = (tmp_path / GATE).read_text()
    if is_committed:
        commit(tmp_path, {})
    assert init()[1].count("updated") == 3
    assert f"uses: {ACTION}" in (tmp_path / GATE).read_text() != old
    copies = [file.read_text() for file in tmp_path.glob(f"{GATE}.orig")]
    assert copies == ([] if is_committed else [old])
    assert policy_in(tmp_path).gate.mode == "enforce"


def test_somebody_elses_file_is_kept_unless_forced(init, tmp_path):
    init("--action", ACTION)
    (tmp_path / GATE).write_text("mine")
    assert f"kept      {GATE}" in init("--action", ACTION)[1]
    assert (tmp_path / GATE).read_text() == "mine"
    assert f"updated   {GATE}" in init("--action", ACTION, "--force")[1]


@pytest.mark.parametrize(
    ("origin", "used"),
    [
        ({"url": "https://github.com/example/reviewbot.git"}, ACTION),
        ({"url": "file:///src/reviewbot"}, PLACEHOLDER),
    ],
)
def test_the_action_defaults_to_where_it_was_installed_from(
    init, tmp_path, monkeypatch, origin, used
):
    record = json.dumps({**origin, "vcs_info": {"commit_id": "a" * 40}})
    installed = SimpleNamespace(read_text=lambda _: record)
    monkeypatch.setattr(metadata, "distribution", lambda _: installed)
    _, said = init()
    assert used in (tmp_path / GATE).read_text()
    assert ("cannot run until then" in said) == (used == PLACEHOLDER)


def test_a_tag_is_taken_with_advice_to_pin_it(init):
    assert "to a full commit id" in init("--action", "example/reviewbot@v1")[1]


def test_it_listens_for_the_sweep_under_the_repositorys_own_name(init, tmp_path):
    sweep = tmp_path / ".github/workflows/run-sweep.yml"
    sweep.parent.mkdir(parents=True)
    sweep.write_text("name: Benchmarks\n")
    init()
    assert '["reviewbot relay", "Benchmarks", "End-to-End Tests"]' in (tmp_path / GATE).read_text()


@pytest.mark.parametrize("action", ["reviewbot", "example/reviewbot", "a/b@c\n  run: x"])
def test_a_malformed_action_is_refused_before_anything_is_written(init, tmp_path, action):
    code, said = init("--action", action)
    assert (code, "takes OWNER/REPO@COMMIT" in said) == (2, True)
    assert not (tmp_path / ".github").exists()


def test_a_file_in_the_way_is_named(init, tmp_path):
    (tmp_path / ".github").write_text("")
    code, said = init()
    assert (code, ".github" in said) == (2, True)


def test_the_starter_names_the_schema_of_the_pinned_commit_and_fits_it(init, tmp_path):
    init("--action", ACTION)
    starter = (tmp_path / REPOSITORY_POLICY).read_text()
    opening = f"# yaml-language-server: $schema=https://raw.githubusercontent.com/{ACTION}/"
    path = starter.partition("\n")[0].removeprefix(opening.replace("@", "/"))
    jsonschema.validate(yaml.safe_load(starter), json.loads((ROOT / path).read_text()))
    assert "its schema is now" in init("--action", ACTION.replace("aaaa", "bbbb"))[1]
