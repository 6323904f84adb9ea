import json

import pytest

from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence import dashboard as client
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import Outside
from reviewbot.policy.load import shipped_names, shipped_policy
from tests.support.dashboard import published_point, published_score
from tests.support.forms import policy_with


def scores(dashboard, outside=None):
    return client.evaluations(outside or Outside(), dashboard.url, ["demo"])


def test_every_policy_of_the_tests_names_the_stand_in(dashboard):
    policies = [*map(shipped_policy, shipped_names()), policy_with("published", missing="warn")]
    assert {policy.at("published.url") for policy in policies} == {dashboard.url}


def test_only_the_models_rows_are_read_and_they_replay(dashboard):
    dashboard.evaluations += [{"model": "other", "metrics": "of a shape that does not matter"}]
    outside = Outside()
    (row,) = scores(dashboard, outside)
    saved = Ledger(json.loads(json.dumps(outside.ledger.answers)), sealed=True)
    assert scores(dashboard, Outside(ledger=saved)) == (row,)
    assert (row.metrics["em_strict"], len(dashboard.requests)) == (0.96, 1)


@pytest.mark.parametrize("outside", [Outside(offline=True), Outside(ledger=Ledger(sealed=True))])
def test_offline_and_in_an_old_bundle_it_is_skipped(dashboard, outside):
    with pytest.raises(Skipped):
        scores(dashboard, outside)
    assert dashboard.requests == []


def test_no_credential_is_sent(dashboard, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login someone password made-up\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("GITHUB_TOKEN", "made-up")
    scores(dashboard)
    ((_, _, headers),) = dashboard.requests
    assert set(headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}


@pytest.mark.parametrize("status", [408, 429, 500, 503])
def test_a_passing_fault_is_tried_again_twice(dashboard, waits, status):
    dashboard.faults = [(status, b"", {"Retry-After": 7})] * 2
    assert (len(scores(dashboard)), waits) == (1, [7, 7])
    dashboard.faults = [(status, b'{"error": "Internal server error"}', {})] * 3
    with pytest.raises(ServiceError, match=str(status)):
        scores(dashboard)


@pytest.mark.parametrize(
    "fault", [(200, b"[", {"Content-Length": 99}), (200, b"[]", {"Content-Encoding": "gzip"})]
)
def test_a_broken_reply_is_an_outage(dashboard, fault):
    dashboard.faults = [fault] * 3
    with pytest.raises(ServiceError):
        scores(dashboard)


@pytest.mark.parametrize("status", [308, 400, 403, 404])
def test_a_refusal_or_a_redirect_is_final(dashboard, status):
    dashboard.faults = [(status, b"[]", {"Location": "/api/v1/evaluations"})]
    with pytest.raises(Unreadable, match=str(status)):
        scores(dashboard)
    assert len(dashboard.requests) == 1


@pytest.mark.parametrize(
    "body",
    [
        "<html>",
        '{"rows": []}',
        "[1]",
        '[{"name": "demo"}]',
        json.dumps([published_score(date="yesterday")]),
        json.dumps([published_score(metrics=[])]),
        json.dumps([published_score(decode_tp="8")]),
    ],
)
def test_an_unknown_shape_is_unreadable(dashboard, body):
    dashboard.faults = [(200, body.encode(), {})]
    with pytest.raises(Unreadable, match="unknown shape"):
        scores(dashboard)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_SECONDS"])
def test_a_limit_is_named(dashboard, monkeypatch, limit):
    monkeypatch.setattr(client, limit, -1)
    with pytest.raises(Unreadable, match="limit of -1"):
        scores(dashboard)


def test_a_name_stays_a_parameter_and_an_unknown_one_has_no_rows(dashboard):
    name = "Demo&date=2020-01-01#/.."
    assert client.benchmarks(Outside(), f"{dashboard.url}/", name, "demo") == ()
    assert dashboard.requests[0][:2] == ("/api/v1/benchmarks", {"model": name})


def test_rows_of_an_earlier_dashboard_are_read(dashboard):
    later = ("benchmark_type", "offload_mode", "recipe_fingerprint")
    row = published_point(4, isl=8192, osl=1024)
    dashboard.benchmarks = [{key: value for key, value in row.items() if key not in later}]
    (read,) = client.benchmarks(Outside(), dashboard.url, "Demo", "demo")
    assert (read.isl, read.recipe_fingerprint) == (8192, None)
