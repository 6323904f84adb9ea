import pytest

from tests.gate.scene import Scene
from tests.support.cookbook import publish
from tests.support.github.server import TOKEN, StandIn
from tests.support.github.world import World
from tests.support.repo import TODAY


@pytest.fixture(scope="session")
def cookbooks(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("cookbooks"))


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    github = StandIn(World(tmp_path / "origin.git"))
    variables = {
        "GITHUB_SERVER_URL": github.url,
        "GITHUB_API_URL": f"{github.url}/api/v3",
        "GITHUB_GRAPHQL_URL": f"{github.url}/api/graphql",
        "GITHUB_TOKEN": TOKEN,
        "HF_ENDPOINT": github.storage,
        "no_proxy": "127.0.0.1",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    yield github
    github.close()
    assert github.departures == []


@pytest.fixture
def scene(stand_in, cookbooks, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("reviewbot.cli.local.today", lambda: TODAY)
    return Scene(stand_in, cookbooks, tmp_path, capsys, monkeypatch)
