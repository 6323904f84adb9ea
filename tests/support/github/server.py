"""GitHub on the loopback interface: its API, its git protocol, and a second host for downloads."""

import base64
import gzip
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from reviewbot.evidence.git import GitError, git
from tests.support.github import openapi
from tests.support.github.routes import ROUTES, Call, Refusal, graphql
from tests.support.github.world import REPOSITORY

TOKEN = "stand-in-token-0123456789"
BASIC = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()

_PATTERNS = {
    key: re.compile(re.sub(r"\{\w+\}", "([^/]+)", key[1].replace("{path}", "(.+)")))
    for key in ROUTES
}


@dataclass(frozen=True)
class Request:
    # `api`, `git` or `storage`.
    service: str
    verb: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def line(self):
        return f"{self.verb} {self.path}"


@dataclass(frozen=True)
class Reply:
    """A status of 0 closes the connection without an answer."""

    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)


def refusal(status, message, **headers):
    body = {"message": message, "documentation_url": "https://example.invalid/docs"}
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply(status, json.dumps(body).encode(), headers)


class StandIn:
    def __init__(self, world):
        self.world = world
        self.requests = []
        # Where a request or a reply departed from GitHub's description, or the stand-in crashed.
        self.departures = []
        self.page_size = 100
        # Called with each request and a function that gives the normal reply. It returns a reply.
        self.interfere = lambda request, answer: answer()
        self._servers = [self._serve(is_storage) for is_storage in (False, True)]
        self.url, self.storage = (f"http://127.0.0.1:{s.server_port}" for s in self._servers)
        self.web = f"{self.url}/{REPOSITORY}"

    def close(self):
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def asked(self, service="api"):
        return [request.line for request in self.requests if request.service == service]

    def fail(self, pattern, reply, times=None):
        """Answer the requests whose line holds `pattern` with `reply`, or `reply(answer)`."""
        hits, earlier = [], self.interfere

        def interfere(request, answer):
            if not re.search(pattern, request.line) or len(hits) == times:
                return earlier(request, answer)
            hits.append(request)
            return reply(answer) if callable(reply) else reply

        self.interfere = interfere
        return hits

    def fix(self):
        self.interfere = lambda request, answer: answer()

    def _serve(self, is_storage):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def exchange(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                service = "api" if url.path.startswith("/api/") else "git"
                request = Request(
                    "storage" if is_storage else service,
                    self.command,
                    unquote(url.path).removeprefix("/api/v3"),
                    dict(parse_qsl(url.query)),
                    {name.lower(): value for name, value in self.headers.items()},
                    body,
                )
                reply = stand_in._reply(request)
                if not reply.status:
                    self.close_connection = True
                    return
                self.send_response(reply.status)
                for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(reply.body)

            do_GET = do_HEAD = do_POST = do_PATCH = do_DELETE = exchange

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        # A client that has given up leaves a broken pipe behind.
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        return server

    def _reply(self, request):
        self.requests.append(request)
        serve = {"api": self._api, "git": self._git, "storage": self._stored}[request.service]
        try:
            return self.interfere(request, lambda: serve(request))
        except Exception as error:
            self.departures.append(f"{request.line} crashed the stand-in: {error!r}")
            return Reply(500)

    def _api(self, request):
        if request.headers.get("authorization") != f"token {TOKEN}":
            return refusal(401, "Bad credentials")
        url, sent = f"{self.url}/api/v3{request.path}", json.loads(request.body or "{}")
        call = Call(self.world, url, request.query, sent, self.web, self.storage, self.page_size)
        if request.line == "POST /api/graphql":
            return Reply(200, json.dumps(graphql(call)).encode())
        if not self.world.requests_left:
            return refusal(403, "Rate limit", x_ratelimit_remaining=0, x_ratelimit_reset=2**32)
        self.world.requests_left -= 1
        call.headers["X-RateLimit-Remaining"] = self.world.requests_left
        (verb, template), found = next(
            (key, found)
            for key, pattern in _PATTERNS.items()
            if key[0] == request.verb and (found := pattern.fullmatch(request.path))
        )
        names = found.groups()
        try:
            if template.startswith("/repos"):
                home, names = "/".join(names[:2]), names[2:]
                is_fork = any(pull.source == home for pull in self.world.pulls.values())
                if home != REPOSITORY and not (is_fork and template.endswith("/activity")):
                    raise Refusal(404, "Not Found")
            data = ROUTES[verb, template](call, *names)
            body = b"" if data is None else json.dumps(data).encode()
            reply = Reply(call.status, body, call.headers)
        except Refusal as refused:
            reply = refusal(refused.status, refused.message)
        # Without the ports, the bodies of one test are those of the last, and are validated once.
        bodies = (re.sub(rb"(?<=127.0.0.1):\d+", b"", body) for body in (request.body, reply.body))
        self.departures += openapi.departures(
            verb, template, request.query, next(bodies), reply.status, next(bodies)
        )
        return reply

    def _git(self, request):
        if not request.path.startswith((f"/{REPOSITORY}.git/", f"/{REPOSITORY}/")):
            return Reply(404)
        if request.headers.get("authorization") != f"Basic {BASIC}":
            return Reply(401, headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
        is_packed = request.headers.get("content-encoding") == "gzip"
        is_listing = request.verb == "GET"
        try:
            body = git(
                *("-c", "uploadpack.allowFilter=true", "-c", "uploadpack.allowAnySHA1InWant=true"),
                *("upload-pack", "--stateless-rpc", *["--advertise-refs"] * is_listing),
                str(self.world.folder),
                stdin=gzip.decompress(request.body) if is_packed else request.body,
                env={"GIT_PROTOCOL": request.headers["git-protocol"]},
            )
        except GitError as error:
            said = f"ERR {error.reason}".encode()
            body = b"%04x%b" % (len(said) + 4, said)
        kind = "advertisement" if is_listing else "result"
        return Reply(200, body, {"Content-Type": f"application/x-git-upload-pack-{kind}"})

    def _stored(self, request):
        """Artifacts, other downloads, and an image registry that has every image."""
        if request.path.startswith("/v2/"):
            return Reply(200)
        stored = {f"/zips/{each.id}": each.content for each in self.world.artifacts}
        stored |= self.world.downloads
        return Reply(200, stored[request.path]) if request.path in stored else Reply(404)
