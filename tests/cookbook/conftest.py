import pytest

from tests.support.cookbook import publish


@pytest.fixture(scope="session")
def upstream(tmp_path_factory):
    """Both cookbooks as clones. Tests that change one publish their own."""
    return publish(tmp_path_factory.mktemp("upstream"))


@pytest.fixture(autouse=True)
def shared_cache(isolated, monkeypatch, tmp_path_factory):
    """Generators are cached by content, so tests can share what a child process worked out."""
    monkeypatch.setenv("REVIEWBOT_CACHE", str(tmp_path_factory.getbasetemp() / "cookbook-cache"))
