import json
from importlib import metadata
from types import SimpleNamespace

import pytest

from reviewbot.cli.init import PLACEHOLDER
from reviewbot.cli.main import main
from reviewbot.policy.load import REPOSITORY_POLICY, load_policy, read_file, shipped_policy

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


def test_the_starter_policy_changes_nothing_until_its_examples_are_switched_on(init, tmp_path):
    init()
    assert load_policy(None, lambda path: read_file(str(tmp_path / path))) == shipped_policy()
    starter = (tmp_path / REPOSITORY_POLICY).read_text()
    head, _, examples = starter.partition("\n\n")
    edited = head + f"\n{examples}".replace("\n# ", "\n")
    policy = load_policy(None, lambda _: edited.encode())
    assert policy.checks["recipe-match"].advisory
    assert policy.at("runs.frontier-points") == 6


def test_an_edited_file_is_kept_unless_forced(init, tmp_path):
    init("--action", ACTION)
    (tmp_path / GATE).write_text("mine")
    _, said = init("--action", ACTION)
    assert f"kept      {GATE}" in said
    assert said.count("unchanged") == 3
    assert (tmp_path / GATE).read_text() == "mine"
    assert f"wrote     {GATE}" in init("--action", ACTION, "--force")[1]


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
