import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from reviewbot.engine.finding import Status
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.registry import parse_image
from reviewbot.policy.load import load_policy
from tests.support.projects import aggregated, line_at, project
from tests.support.repo import MASTER, PROJECT, edited, judge, submitting

DIGEST = "sha256:" + "ab" * 32
PUBLISHED = {"/v2/lmsysorg/sglang/manifests/v2", f"/v2/lmsysorg/sglang/manifests/{DIGEST}"}


class Handler(BaseHTTPRequestHandler):
    """The token flow and manifest lookup of the distribution API, for one public repository."""

    def do_HEAD(self):
        server = self.server
        server.seen.append(self.headers.get("Authorization"))
        repository = self.path.removeprefix("/v2/").partition("/manifests/")[0]
        if server.outage:
            self.reply(server.outage)
        elif self.headers.get("Authorization") != f"Bearer repository:{repository}:pull":
            self.reply(401, challenge=f'Bearer realm="{server.realm}",service="lab"')
        else:
            is_found = self.path in PUBLISHED and "oci.image.index" in self.headers["Accept"]
            self.reply(200 if is_found else 404)

    def do_GET(self):
        self.server.seen.append(self.headers.get("Authorization"))
        query = parse_qs(urlsplit(self.path).query)
        is_public = query == {"scope": ["repository:lmsysorg/sglang:pull"], "service": ["lab"]}
        token = query["scope"][0] if is_public else "no-access"
        self.reply(200, self.server.grant or json.dumps({"token": token}))

    def reply(self, status, body="", challenge=""):
        self.send_response(status)
        self.send_header("WWW-Authenticate", challenge)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def registry(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.realm, server.seen, server.outage, server.grant = f"{server.url}/token", [], 0, ""
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def bumped(image):
    return edited(PROJECT, MASTER, "lmsysorg/sglang:v1.0.0", image)


def checked(registry, head, outside=None):
    written = f"version: 1\nconsistency: {{registries: {{docker.io: {{url: '{registry.url}'}}}}}}"
    policy = load_policy(None, {".github/reviewbot.yaml": written.encode()}.get)
    outside = outside or Outside()
    return judge("consistency", PROJECT, submitting(head), policy=policy, outside=outside)


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("nginx", ("docker.io", "library/nginx", "latest")),
        ("vllm/vllm-openai:v1.0_x", ("docker.io", "vllm/vllm-openai", "v1.0_x")),
        ("docker://index.docker.io/a/b:c", ("docker.io", "a/b", "c")),
        ("nvcr.io#nvidia/a/b:1.3", ("nvcr.io", "nvidia/a/b", "1.3")),
        (f"lab.example:5000/a:b@{DIGEST}", ("lab.example:5000", "a", DIGEST)),
        ("/images/sglang.sqsh", None),
        ("a/../b:c", None),
        ("a/b:c?d", None),
        ("a/b@sha256:ab", None),
    ],
)
def test_image_names(written, parts):
    assert parse_image(written) == parts


@pytest.mark.parametrize(
    ("image", "status", "words"),
    [
        ("lmsysorg/sglang:v2", "pass", "exists"),
        ("lmsysorg/sglang:v3", "fail", "does not exist"),
        (f"lmsysorg/sglang:v3@{DIGEST}", "pass", "exists"),
        (f"lmsysorg/sglang:v2@{DIGEST.replace('b', 'c')}", "fail", "does not exist"),
        ("lmsysorg/private:v2", "unverified", "anonymously"),
        ("/images/sglang.sqsh", "fail", "not the name of an image"),
    ],
)
def test_a_new_image_must_exist(registry, image, status, words):
    head = bumped(image)
    (finding,) = checked(registry, head).findings
    assert (finding.status, len(finding.points)) == (status, 2)
    assert words in finding.message
    assert line_at(head, finding.where) == f"image: {image}"


def test_an_image_that_only_the_recipe_names_is_asked_about(registry):
    head = project(aggregated(role={"container": "lmsysorg/sglang:v3"}))
    (finding,) = checked(registry, head).findings
    assert finding.status is Status.FAIL
    assert line_at(head, finding.where) == "container: lmsysorg/sglang:v3"


def test_a_known_image_in_another_spelling_is_not_asked_about(registry):
    assert checked(registry, bumped("docker.io#lmsysorg/sglang:v1.0.0")).status is Status.PASS
    assert not registry.seen


def test_an_unlisted_registry_is_not_contacted(registry):
    result = checked(registry, bumped(f"127.0.0.1:{registry.server_port}/lmsysorg/sglang:v2"))
    assert (result.status, registry.seen) == (Status.UNVERIFIED, [])


def test_an_unlisted_token_host_is_not_contacted(registry):
    registry.realm = f"http://localhost:{registry.server_port}/token"
    result = checked(registry, bumped("lmsysorg/sglang:v2"))
    assert (result.status, registry.seen) == (Status.UNVERIFIED, [None])


def test_offline_is_a_note(registry):
    result = checked(registry, bumped("lmsysorg/sglang:v3"), Outside(offline=True))
    assert (result.status, registry.seen) == (Status.PASS, [])
    assert [finding.status for finding in result.findings] == [Status.SKIPPED]


def test_the_users_login_is_never_sent(registry, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login user password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    checked(registry, bumped("lmsysorg/sglang:v2"))
    assert registry.seen == [None, None, "Bearer repository:lmsysorg/sglang:pull"]


@pytest.mark.parametrize(
    ("fault", "value", "is_outage"),
    [
        ("outage", 503, True),
        ("outage", 429, True),
        ("grant", "<html>", True),
        ("outage", 307, False),
    ],
)
def test_no_clear_answer_is_never_a_pass(registry, fault, value, is_outage):
    setattr(registry, fault, value)
    (finding,) = checked(registry, bumped("lmsysorg/sglang:v2")).findings
    assert (finding.status, finding.outage) == (Status.UNVERIFIED, is_outage)


@pytest.mark.parametrize(("status", "pauses"), [(503, [0.2, 0.4]), (429, [])])
def test_only_a_server_error_is_tried_again(registry, waits, status, pauses):
    registry.outage = status
    checked(registry, bumped("lmsysorg/sglang:v2"))
    assert waits == pauses


def test_a_recorded_answer_replays_without_the_registry(registry):
    head, outside = bumped("lmsysorg/sglang:v3"), Outside()
    first = checked(registry, head, outside)
    registry.seen.clear()
    sealed = Ledger(json.loads(json.dumps(outside.ledger.answers)), sealed=True)
    assert checked(registry, head, Outside(True, ledger=sealed)).summary == first.summary
    assert not registry.seen
