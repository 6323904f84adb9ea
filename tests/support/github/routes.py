"""What the stand-in's API answers, by the path templates of GitHub's description."""

import base64
from dataclasses import dataclass, field
from urllib.parse import urlencode

from tests.support.github import shapes
from tests.support.github.world import REPOSITORY, World

MAX_COMMENT = 65_536
MAX_FILTERED_RUNS = 1_000

ROUTES = {}


class Refusal(Exception):
    def __init__(self, status, message):
        self.status, self.message = status, message


@dataclass
class Call:
    world: World
    url: str
    query: dict
    sent: dict
    # The repository's page, and the host that serves artifacts.
    web: str
    storage: str
    page_size: int
    status: int = 200
    headers: dict = field(default_factory=dict)

    def page(self, items, within=None, total=None):
        size = min(int(self.query.get("per_page", 30)), self.page_size)
        number = int(self.query.get("page", 1))
        if number * size < len(items):
            pages = {"next": number + 1, "last": -(-len(items) // size)}
            self.headers["Link"] = ", ".join(
                f'<{self.url}?{urlencode({**self.query, "page": page})}>; rel="{name}"'
                for name, page in pages.items()
            )
        part = items[(number - 1) * size : number * size]
        return {"total_count": total or len(items), within: part} if within else part

    def matches(self, **values):
        return all(self.query.get(name, value) == value for name, value in values.items())


def route(verb, template):
    prefix = "" if template.startswith(("/user", "/orgs")) else "/repos/{owner}/{repo}"
    return lambda answer: ROUTES.setdefault((verb, prefix + template), answer)


def one(items, **wanted):
    for item in items:
        if all(str(getattr(item, name)) == value for name, value in wanted.items()):
            return item
    raise Refusal(404, "Not Found")


@route("GET", "")
def repository(call):
    role = call.world.roles.get(call.world.viewer, "read")
    is_person = not call.world.viewer.endswith("[bot]")
    rights = {"admin": role == "admin", "push": role != "read", "pull": is_person}
    return {**shapes.repository(), "permissions": rights}


@route("GET", "/user")
def viewer(call):
    if call.world.viewer.endswith("[bot]"):
        raise Refusal(403, "Resource not accessible by integration")
    return shapes.profile(call.world.viewer)


@route("GET", "/contents/{path}")
def contents(call, path):
    text = call.world.files[call.world.branches["main"]].get(path)
    if text is None:
        raise Refusal(404, "Not Found")
    return shapes.contents(path, base64.encodebytes(text.encode()).decode())


@route("GET", "/activity")
def activity(call):
    pulls = (p for p in call.world.pulls.values() if call.query["ref"] == f"refs/heads/{p.branch}")
    return [shapes.push(pull, *push) for pull in pulls for push in reversed(pull.pushes)]


@route("GET", "/pulls")
def pulls(call):
    return call.page(
        [
            shapes.listed_pull(call.world, each, call.web)
            for each in call.world.pulls.values()
            if call.query.get("state", "open") in ("all", each.state)
            and call.matches(head=f"{each.source.split('/')[0]}:{each.branch}")
        ]
    )


@route("GET", "/pulls/{pull_number}")
def pull(call, number):
    return shapes.pull(call.world, one(call.world.pulls.values(), number=number), call.web)


@route("GET", "/pulls/{pull_number}/files")
def files(call, number):
    return call.page(shapes.changed_files(call.world, call.world.pulls[int(number)]))


def _listing(kind):
    def answer(call, number):
        posts = [p for p in call.world.posts if (p.kind, p.number) == (kind, int(number))]
        return [shapes.comment(p, call.web, call.world.head(p.number)) for p in call.page(posts)]

    return answer


route("GET", "/issues/{issue_number}/comments")(_listing("issuecomment"))
route("GET", "/pulls/{pull_number}/reviews")(_listing("pullrequestreview"))
route("GET", "/pulls/{pull_number}/comments")(_listing("discussion_r"))


def _body(call):
    if len(call.sent["body"]) > MAX_COMMENT:
        raise Refusal(422, "Validation Failed")
    return call.sent["body"]


@route("POST", "/issues/{issue_number}/comments")
def add_comment(call, number):
    post = call.world.comment(call.world.viewer, _body(call), number=int(number))
    call.status = 201
    return shapes.comment(post, call.web)


@route("PATCH", "/issues/comments/{comment_id}")
def edit_comment(call, number):
    post = one(call.world.posts, id=number)
    call.world.edit(post, _body(call), call.world.viewer)
    return shapes.comment(post, call.web)


@route("DELETE", "/issues/comments/{comment_id}")
def delete_comment(call, number):
    call.world.delete(one(call.world.posts, id=number))
    call.status = 204


def _require_push_access(world):
    if not world.viewer.endswith("[bot]") and world.roles.get(world.viewer, "read") == "read":
        raise Refusal(403, "Must have push access to view collaborator permission.")


@route("GET", "/collaborators")
def collaborators(call):
    _require_push_access(call.world)
    return call.page([shapes.permission(*each)["user"] for each in call.world.roles.items()])


@route("GET", "/collaborators/{username}/permission")
def permission(call, login):
    _require_push_access(call.world)
    return shapes.permission(login, call.world.roles.get(login.lower(), "read"))


@route("GET", "/orgs/{org}/teams/{team_slug}")
def team(call, organisation, slug):
    if f"{organisation}/{slug}" not in call.world.teams:
        raise Refusal(404, "Not Found")
    return shapes.team(organisation, slug)


@route("GET", "/orgs/{org}/teams/{team_slug}/memberships/{username}")
def membership(call, organisation, slug, login):
    state = call.world.teams.get(f"{organisation}/{slug}", {}).get(login)
    if state is None:
        raise Refusal(404, "Not Found")
    return {"role": "member", "state": state, "url": shapes.UNUSED}


@route("GET", "/actions/runs")
def runs(call):
    found = [
        each
        for each in reversed(call.world.runs)
        if each.is_listed and call.matches(branch=each.branch, event=each.event)
    ]
    page = call.page(found[:MAX_FILTERED_RUNS], "workflow_runs", len(found))
    return {**page, "workflow_runs": [shapes.run(each, call.web) for each in page["workflow_runs"]]}


@route("GET", "/actions/runs/{run_id}")
def run(call, number):
    return shapes.run(one(call.world.runs, id=number), call.web)


@route("GET", "/actions/runs/{run_id}/jobs")
def jobs(call, number):
    found = one(call.world.runs, id=number)
    return call.page([shapes.job(found, n, call.web) for n in range(len(found.jobs))], "jobs")


@route("GET", "/actions/runs/{run_id}/artifacts")
def artifacts(call, number):
    found = [a for a in call.world.artifacts if a.run == int(number) and call.matches(name=a.name)]
    return call.page(list(map(shapes.artifact, found)), "artifacts")


@route("GET", "/actions/artifacts/{artifact_id}/{archive_format}")
def download(call, number, _):
    if one(call.world.artifacts, id=number).expired:
        raise Refusal(410, "Artifact has expired")
    call.status, call.headers["Location"] = 302, f"{call.storage}/zips/{number}?sig=signed"


@route("GET", "/commits/{ref}/status")
def combined_status(call, commit):
    latest = {each["context"]: each for each in call.world.statuses if each["sha"] == commit}
    return {
        **call.page(list(map(shapes.status, latest.values())), "statuses"),
        "state": "pending",
        "sha": commit,
        "repository": shapes.repository(REPOSITORY),
        "commit_url": shapes.UNUSED,
        "url": shapes.UNUSED,
    }


@route("POST", "/statuses/{sha}")
def add_status(call, commit):
    text = call.sent["description"]
    if len(text) > 140 or max(text) > "\uffff":
        raise Refusal(422, "Validation Failed")
    call.world.statuses.append({**call.sent, "sha": commit})
    call.status = 201
    return shapes.status(call.sent)


def graphql(call):
    """The queries that the client asks, told apart by a field that each has alone."""
    query, variables = call.sent["query"], call.sent["variables"]
    if "timelineItems" in query:
        pull = call.world.pulls[variables["number"]]
        at = pull.force_pushed if "FORCE_PUSHED" in query else pull.retargeted
        items = {"nodes": [{"createdAt": shapes.stamp(at)}] if at else []}
        return {"data": {"repository": {"pullRequest": {"timelineItems": items}}}}
    if "reviews(" in query:
        posts = [post for post in call.world.posts if post.number == variables["number"]]
        return {"data": {"repository": {"pullRequest": _all_comments(posts)}}}
    post = next((p for p in call.world.posts if f"node{p.id}" == variables["id"]), None)
    if post is None:
        return {"data": {"node": None}, "errors": [{"message": "Could not resolve to a node"}]}
    if "viewerDidAuthor" in query:
        return {"data": {"node": {"viewerDidAuthor": post.author == call.world.viewer}}}
    revisions = post.revisions[::-1] if len(post.revisions) > 1 else []
    start = int(variables["after"] or 0)
    end = start + call.page_size
    nodes = [
        {"editedAt": shapes.stamp(at), "editor": {"login": editor}, "diff": text}
        for editor, at, text in revisions[start:end]
    ]
    info = {"hasNextPage": end < len(revisions), "endCursor": str(end)}
    return {"data": {"node": {"userContentEdits": {"nodes": nodes, "pageInfo": info}}}}


def _all_comments(posts):
    def node(post):
        author = {"login": post.author.removesuffix("[bot]")}
        said = {"id": f"node{post.id}", "body": post.body, "createdAt": shapes.stamp(post.at)}
        return {**said, "author": author}

    def listed(nodes, part=slice(100)):
        return {"totalCount": len(nodes), "nodes": nodes[part]}

    talk = [node(post) for post in posts if post.kind == "issuecomment"]
    reviews = [
        {**node(post), "state": post.state}
        | {"comments": listed([node(each) for each in posts if each.review == post.id])}
        for post in posts
        if post.kind == "pullrequestreview"
    ]
    lists = {"comments": listed(talk), "latest": listed(talk, slice(-100, None))}
    return {**lists, "reviews": listed(reviews)}
