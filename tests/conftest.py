import threading
from importlib.metadata import entry_points
from uuid import uuid4

import pytest

from reviewbot.engine import run
from reviewbot.engine.finding import COMMON_CODES
from reviewbot.policy import load
from tests.support.dashboard import Dashboard
from tests.support.hub import Hub

SHIPPED_CHECKS = entry_points(group="reviewbot.checks")


def pytest_configure(config):
    """Before any policy is read, the one that all others extend is aimed at a stand-in."""
    server = config.dashboard = Dashboard()
    load._shipped(load.DEFAULT)["published"]["url"] = server.url
    load.shipped_policy.cache_clear()
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    config.add_cleanup(server.server_close)
    config.add_cleanup(server.shutdown)


@pytest.fixture(autouse=True)
def dashboard(pytestconfig, monkeypatch):
    """The stand-in, with the demo project's results published."""
    server = pytestconfig.dashboard
    server.reset()
    # A child process reads the policy afresh. Its https requests end here, and are refused.
    monkeypatch.setenv("https_proxy", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return server


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory):
    """No test sees the user's cache or tokens, and a crash in a check fails the test."""
    monkeypatch.setenv("REVIEWBOT_CACHE", str(tmp_path_factory.getbasetemp() / uuid4().hex))
    monkeypatch.setenv("REVIEWBOT_DEBUG", "1")
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "HF_TOKEN", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def declared_codes(monkeypatch):
    """Whatever a shipped check finds in any test has a code that the check declares."""
    said_once = run.said_once

    def watched(results):
        for result in (each for each in results if each.id in SHIPPED_CHECKS.names):
            declared = {*SHIPPED_CHECKS[result.id].load().CODES, *COMMON_CODES} - {"violation"}
            assert {finding.code for finding in result.findings} <= declared
        return said_once(results)

    monkeypatch.setattr(run, "said_once", watched)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that retries asked for. None is taken."""
    asked = []
    monkeypatch.setattr("reviewbot.evidence.retry.sleep", asked.append)
    return asked


@pytest.fixture
def hub(monkeypatch):
    with Hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
