"""Reading an upstream repository, from a clone or over git's protocol."""

import shutil
from datetime import UTC, datetime

import pytest

from reviewbot.errors import ServiceError, Unreadable
from reviewbot.evidence import sources_remote
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import LocalSource, Outside
from reviewbot.evidence.sources import open_source, source_at
from tests.support.cookbook import VLLM, VLLM_FILES, VLLM_RECIPE, project, publish
from tests.support.repo import commit, judge, submitting


@pytest.fixture
def server(tmp_path, monkeypatch, shared_cache):
    """A folder that stands in for GitHub, and an empty cache."""
    publish(tmp_path / "server")
    monkeypatch.setenv("GITHUB_SERVER_URL", (tmp_path / "server").as_uri())
    monkeypatch.setenv("REVIEWBOT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "server"


def cached_files(server):
    return list((server.parent / "cache/sources/blobs").iterdir())


def test_only_what_is_read_is_fetched_and_it_then_works_offline(server):
    assert open_source(Outside(), VLLM).text(VLLM_RECIPE) == VLLM_FILES[VLLM_RECIPE]
    assert len(cached_files(server)) == 1
    shutil.rmtree(server)
    source = open_source(Outside(offline=True), VLLM)
    assert source.text(VLLM_RECIPE) == VLLM_FILES[VLLM_RECIPE]
    assert source.text("absent.yaml") is None
    with pytest.raises(Unreadable, match="offline"):
        source.text("taxonomy.yaml")


def test_a_damaged_cache_entry_is_fetched_again(server):
    open_source(Outside(), VLLM).text(VLLM_RECIPE)
    cached_files(server)[0].write_text("model: {}")
    assert open_source(Outside(), VLLM).text(VLLM_RECIPE) == VLLM_FILES[VLLM_RECIPE]


def test_main_is_looked_up_again_once_it_is_stale(server, monkeypatch):
    first = open_source(Outside(), VLLM).commit
    second = commit(server / VLLM, {"new.md": "New"})
    assert open_source(Outside(), VLLM).commit == first
    monkeypatch.setattr(sources_remote, "FRESH_SECONDS", 0)
    assert open_source(Outside(), VLLM).commit == second
    assert open_source(Outside(), VLLM, first).text("new.md") is None


@pytest.mark.parametrize("from_clone", [False, True])
def test_the_repository_at_a_moment(server, from_clone):
    def at(month):
        outside = Outside(sources={VLLM: LocalSource(str(server / VLLM))} if from_clone else {})
        source = source_at(outside, VLLM, datetime(2026, month, 15, tzinfo=UTC))
        return source and source.commit

    first = at(10)
    second = commit(server / VLLM, {"new.md": "New"}, when="2026-11-01T00:00:00Z")
    assert [at(11), at(10), at(9)] == [second, first, None]
    assert first


def test_an_outage_is_told_from_a_wrong_ref(server):
    with pytest.raises(Unreadable) as wrong:
        open_source(Outside(), VLLM, "no-such-branch")
    assert not isinstance(wrong.value, ServiceError)
    shutil.rmtree(server)
    with pytest.raises(ServiceError):
        open_source(Outside(), VLLM)


@pytest.mark.parametrize(("name", "ref"), [("../up", None), ("a/..", None), (VLLM, "--all")])
def test_names_that_are_no_repository_or_ref(server, name, ref):
    with pytest.raises(Unreadable, match="does not name"):
        open_source(Outside(), name, ref)


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
def test_a_verdict_replays_from_its_ledger_alone(server, engine):
    files, outside = project(engine, "mi355x", agg={"kv-cache-dtype": "fp8_e4m3"}), Outside()

    def findings(outside):
        result = judge("recipe-match", files, submitting(files), outside=outside)
        return [(one.status, one.message, one.table, one.links) for one in result.findings]

    live = findings(outside)
    shutil.rmtree(server)
    shutil.rmtree(server.parent / "cache")
    assert live[0][0] == "fail"
    assert findings(Outside(ledger=Ledger(outside.ledger.answers, sealed=True))) == live
