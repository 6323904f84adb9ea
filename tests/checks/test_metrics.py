import pytest

from tests.support.launches import multinode_project, project, said, submitted
from tests.support.repo import told

RECENT, OLD, IN_IMAGE = (
    {"source": {"wheel": "1.6.0.dev1"}},
    {"version": "0.8.1"},
    {"install": False},
)
VARIABLE = {"env": {"DYN_TRTLLM_PUBLISH_METRICS": "true"}}


def check(options, dynamo, roles=None, **recipe):
    recipe |= {"engine": {"type": "trtllm", **options}, "dynamo": dynamo}
    files = multinode_project(
        "trtllm", roles or {}, entry={"framework": "dynamo-trt"}, recipe=recipe
    )
    return submitted("metrics", files)


@pytest.mark.parametrize(
    ("options", "dynamo", "status"),
    [
        ({"publish_metrics": True}, RECENT, "pass"),
        ({"publish_metrics": True}, IN_IMAGE, "warn"),
        ({"publish_metrics": True}, OLD, "fail"),
        ({"publish_metrics": False}, RECENT, "fail"),
        ({"publish_metrics": False, "publish_events_and_metrics": True}, OLD, "pass"),
        ({}, RECENT, "warn"),
        ({}, OLD, "fail"),
    ],
)
def test_publishing_depends_on_the_installed_dynamo(options, dynamo, status):
    result = check(options, dynamo)
    assert result.status == status, said(result)


@pytest.mark.parametrize(("dynamo", "status"), [(RECENT, "pass"), (IN_IMAGE, "unverified")])
def test_the_variable_needs_a_known_version(dynamo, status):
    assert check({}, dynamo, {"prefill": VARIABLE, "decode": VARIABLE}).status == status


def test_every_role_must_publish():
    assert (
        told(check({"publish_metrics": False}, RECENT, {"decode": VARIABLE}))
        == "fail: not-published"
    )


def test_switching_collection_off_fails():
    roles = {"prefill": {"args": {"enable_iter_perf_stats": False}}}
    result = check({"publish_metrics": True}, RECENT, roles)
    assert told(result) == "fail: not-collected"
    assert "enable_iter_perf_stats" in result.summary


@pytest.mark.parametrize(
    ("options", "status"), [({}, "pass"), ({"publish_events_and_metrics": False}, "fail")]
)
def test_observability_publishes_unless_told_not_to(options, status):
    assert check(options, OLD, observability={"enabled": True}).status == status


def test_other_frameworks_are_not_bound():
    assert submitted("metrics", project("trtllm", {"enable_iter_perf_stats": False})).status == "na"
