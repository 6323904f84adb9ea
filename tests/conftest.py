import pytest


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory):
    """No test sees the user's cache or tokens, and a crash in a check fails the test."""
    monkeypatch.setenv("REVIEWBOT_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("REVIEWBOT_DEBUG", "1")
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "HF_TOKEN", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)
