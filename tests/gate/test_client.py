"""The parts of the GitHub client that no command shows on its own."""

import io
import json
import zipfile

import pytest

from reviewbot.errors import InputError, Skipped, Unreadable
from reviewbot.evidence.github import archive
from reviewbot.evidence.github.access import token_access
from reviewbot.evidence.github.host import find_host
from reviewbot.evidence.github.port import UpstreamPull
from reviewbot.evidence.github.upstream import upstream_pull
from reviewbot.evidence.github.url import Address, parse_url
from reviewbot.evidence.outside import Outside
from reviewbot.gate.facts import pull_facts
from tests.support.github import openapi, routes
from tests.support.github.server import Reply, refusal
from tests.support.github.world import REPOSITORY
from tests.support.repo import CHANGELOG, MASTER, TODAY

SERVER = "https://github.example"


@pytest.mark.skipif(openapi.description() is None, reason=openapi.MISSING)
def test_the_stand_in_is_held_to_githubs_description():
    assert all(verb.lower() in openapi.description()["paths"][path] for verb, path in routes.ROUTES)
    path = "/repos/{owner}/{repo}/statuses/{sha}"
    found = "\n".join(openapi.departures("POST", path, ["sort"], '{"state": "fine"}', 201, "{}"))
    for complaint in ("no parameter sort", "'fine' is not one of", "'context' is a required"):
        assert complaint in found


@pytest.mark.parametrize(
    ("tail", "comment"),
    [
        ("", None),
        ("/files?w=1#diff-1", None),
        ("#issuecomment-12", "issuecomment-12"),
        ("#pullrequestreview-12", "pullrequestreview-12"),
        ("/files#r12", "discussion_r12"),
    ],
)
def test_urls(tail, comment):
    assert parse_url(f"{SERVER}/a/b.c/pull/7{tail}", SERVER) == Address("a/b.c", 7, comment)


@pytest.mark.parametrize(
    "url",
    ["7", f"{SERVER}/a/b/issues/7", f"{SERVER}/a/../pull/7", "https://other.example/a/b/pull/7"],
)
def test_bad_urls(url):
    with pytest.raises(InputError):
        parse_url(url, SERVER)


@pytest.mark.parametrize(
    "given", [{"GITHUB_SERVER_URL": f"{SERVER}/"}, {"GITHUB_API_URL": f"{SERVER}/api/v3"}]
)
def test_one_address_of_an_enterprise_server_implies_the_others(monkeypatch, given):
    for name in ("GITHUB_SERVER_URL", "GITHUB_API_URL", "GITHUB_GRAPHQL_URL"):
        monkeypatch.setenv(name, given.get(name, ""))
    monkeypatch.setenv("GITHUB_TOKEN", "hidden")
    host = find_host()
    assert (host.server, host.api) == (SERVER, f"{SERVER}/api/v3")
    assert host.graphql == f"{SERVER}/api/graphql"
    assert "hidden" not in repr(host)

    monkeypatch.setenv("GITHUB_TOKEN", "hidden\nrest")
    with pytest.raises(InputError, match="characters that no token has"):
        find_host()


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as zipped:
        for name, text in files.items():
            zipped.writestr(name, text)
    return buffer.getvalue()


def test_an_artifact_yields_its_json_files_without_nan():
    content = zip_of({"a/rows.json": '[{"x": NaN, "y": 1e999, "z": 2}]', "server.log": "{"})
    assert archive.json_files(content) == {"a/rows.json": [{"x": None, "y": None, "z": 2}]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: zip_of({"a.json": "{"}), "is not JSON"),
        (lambda: zip_of({"a.json": "[" * 100 + "]" * 100}), "limit of 64 levels"),
        (lambda: zip_of({"a.json": "1" + " " * 2**20}), "limit of 1 MiB"),
        (lambda: zip_of({f"{number}": "" for number in range(2001)}), "limit of 2,000 files"),
        (lambda: zip_of({"a.json": "1"}, zipfile.ZIP_BZIP2), "method that GitHub does not use"),
    ],
)
def test_an_artifact_past_a_limit_is_unreadable(monkeypatch, content, cause):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Unreadable, match=cause):
        archive.json_files(content())


def test_an_artifact_is_not_taken_at_its_listings_word(scene, monkeypatch):
    with pull_facts(scene.start().url, TODAY) as facts:
        gone, larger = facts.github.artifacts(scene.swept.id)
        scene.world.artifacts[0].expired = True
        with pytest.raises(Unreadable, match="has expired"):
            facts.github.artifact_json(gone)
        monkeypatch.setattr(archive, "MAX_ARTIFACT_BYTES", larger.size)
        scene.world.artifacts[1].content += b"more"
        with pytest.raises(Unreadable, match="larger than the limit"):
            facts.github.artifact_json(larger)


def test_a_url_leads_to_the_facts_of_the_change_alone(scene):
    scene.start().world.commit("main", {"README.md": "Hello\n"})
    with pull_facts(scene.url, TODAY) as facts:
        assert (facts.number, facts.changed) == (7, (MASTER, CHANGELOG))
        assert facts.target_tree.text("README.md") == "Hello\n"
        assert facts.github.commits() == (scene.world.head(),)


def test_of_more_runs_than_github_lists_the_newest_are_used(scene, monkeypatch):
    monkeypatch.setattr(routes, "MAX_FILTERED_RUNS", 1)
    monkeypatch.setattr("reviewbot.evidence.github.client.MAX_LISTED_RUNS", 1)
    with pull_facts(scene.start().url, TODAY) as facts:
        assert [run.id for run in facts.github.branch_runs()] == [scene.swept.id]


@pytest.mark.parametrize(
    ("fields", "state", "commit"),
    [
        ({}, "open", None),
        ({"draft": True}, "draft", None),
        ({"state": "closed"}, "closed", None),
        ({"state": "closed", "merged": True}, "merged", "f" * 40),
    ],
)
def test_the_state_of_an_upstream_pull_request(scene, fields, state, commit):
    scene.start(**fields)
    expected = UpstreamPull(state, commit, "main", (MASTER, CHANGELOG))
    assert upstream_pull(Outside(), REPOSITORY, 7) == expected


def test_an_upstream_pull_request_that_cannot_be_read_whole(scene):
    scene.start()
    scene.github.fail(
        "/files", lambda answer: Reply(200, json.dumps(json.loads(answer().body)[:1]).encode())
    )
    with pytest.raises(Unreadable, match="only 1 of the 2 files"):
        upstream_pull(Outside(), REPOSITORY, 7)
    with pytest.raises(Unreadable, match="there is no pull request"):
        upstream_pull(Outside(), REPOSITORY, 8)
    with pytest.raises(Skipped):
        upstream_pull(Outside(offline=True), REPOSITORY, 7)


def test_what_the_token_can_do_is_found_out_by_reading(scene):
    scene.start().world.teams["example/seen"] = {}
    scene.github.fail("/actions/runs", refusal(403, "Resource not accessible by integration"))
    found = token_access(REPOSITORY, ["@example/seen", "example/hidden"])
    assert {access.what: access.granted for access in found} == {
        "read the repository": True,
        "read pull requests": True,
        "read workflow runs": False,
        "read users' permissions": True,
        "read the team example/seen": True,
        "read the team example/hidden": False,
        "write comments and statuses": None,
    }
    assert all(line.startswith("GET") for line in scene.github.asked())

    scene.world.viewer = "stranger"
    assert token_access(REPOSITORY)[-1].granted is False
    assert [access.granted for access in token_access("example/absent")] == [False]
