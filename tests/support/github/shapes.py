"""The stand-in's state as GitHub's JSON, with every field that its description requires."""

from tests.support.github.world import REPOSITORY

# Addresses that no client here follows.
UNUSED = "https://example.invalid/unused"
LONG_AGO = "2025-01-01T00:00:00Z"


def _all(value, names, suffix=""):
    return {f"{name}{suffix}": value for name in names.split()}


def _urls(names):
    return {"url": UNUSED, **_all(UNUSED, names, "_url")}


def _links(names):
    return _all({"href": UNUSED}, names)


def _node(number):
    return {"id": number, "node_id": f"node{number}"}


def _dates(moment=None):
    return _all(stamp(moment) if moment else LONG_AGO, "created_at updated_at")


def stamp(moment):
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def user(login):
    return {
        **_node(1),
        **_urls("avatar events followers following gists html organizations received_events"),
        **_urls("repos starred subscriptions"),
        "login": login,
        "type": "Bot" if login.endswith("[bot]") else "User",
        "gravatar_id": None,
        "site_admin": False,
    }


def profile(login):
    return {
        **user(login),
        **_dates(),
        **_all(None, "bio blog company email hireable location name"),
        **_all(0, "followers following public_gists public_repos"),
        "user_view_type": "public",
    }


def repository(full_name=REPOSITORY):
    owner, name = full_name.split("/")
    return {
        **_node(2),
        **_dates(),
        **_urls("archive assignees blobs branches collaborators comments commits compare contents"),
        **_urls("contributors deployments downloads events forks git_commits git_refs git_tags"),
        **_urls("hooks html issue_comment issue_events issues keys labels languages merges"),
        **_urls("milestones notifications pulls releases stargazers statuses subscribers"),
        **_urls("subscription tags teams trees clone git ssh svn"),
        **_all(None, "description homepage language mirror_url license"),
        **_all(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers"),
        **_all(0, "watchers_count network_count subscribers_count"),
        **_all(False, "private archived disabled has_downloads has_issues has_projects has_wiki"),
        **_all(False, "has_pages has_discussions"),
        "pushed_at": LONG_AGO,
        "full_name": full_name,
        "name": name,
        "owner": user(owner),
        "fork": full_name != REPOSITORY,
        "default_branch": "main",
    }


def pull(world, state, web):
    def side(branch, source):
        return {
            "label": branch,
            "ref": branch,
            "sha": world.branches[branch],
            "repo": repository(source),
            "user": user(state.author),
        }

    kinds = [post.kind for post in world.posts if post.number == state.number]
    stack = {"base": {"ref": state.stack_base, "sha": world.branches.get(state.stack_base)}}
    label = {**_node(3), "url": UNUSED, "description": "", "color": "ffffff", "default": False}
    return {
        **_node(state.number),
        **_dates(state.opened),
        **_urls("comments commits diff issue patch review_comment review_comments statuses"),
        **_all(None, "assignee closed_at milestone auto_merge mergeable merged_by"),
        **_all(0, "additions deletions commits"),
        **({"stack": stack} if state.stack_base else {}),
        "comments": kinds.count("issuecomment"),
        "review_comments": kinds.count("discussion_r"),
        **_all(False, "locked maintainer_can_modify"),
        "_links": _links(
            "comments commits statuses html issue review_comments review_comment self"
        ),
        "number": state.number,
        "html_url": f"{web}/pull/{state.number}",
        "title": "Tune a config",
        "body": state.body or None,
        "user": user(state.author),
        "author_association": "CONTRIBUTOR",
        "state": state.state,
        "draft": state.draft,
        "labels": [
            {**label, "name": name, "archived_at": None, "archived_by": user("admin")}
            for name in state.labels
        ],
        "head": side(state.branch, state.source),
        "base": side(state.base, REPOSITORY),
        "changed_files": len(changed_files(world, state)),
        "merged": state.merged,
        "merged_at": stamp(state.opened) if state.merged else None,
        "merge_commit_sha": "f" * 40,
        "mergeable_state": "unknown",
    }


def listed_pull(world, state, web):
    counted = ("comments", "review_comments", "changed_files")
    return {key: value for key, value in pull(world, state, web).items() if key not in counted}


def changed_files(world, state):
    old, new = (world.files[world.branches[branch]] for branch in (state.base, state.branch))
    rest = {**_all(UNUSED, "blob raw contents", "_url"), **_all(1, "additions changes deletions")}
    paths = sorted({path for path, _ in old.items() ^ new.items()})
    return [{**rest, "filename": path, "sha": None, "status": "modified"} for path in paths]


def comment(post, web, head=None):
    found = {
        **_node(post.id),
        "html_url": f"{web}/pull/{post.number}#{post.key}",
        "user": user(post.author),
        "body": post.body,
        # Everyone claims to belong, which must count for nothing.
        "author_association": "MEMBER",
    }
    if post.kind == "issuecomment":
        return {**found, **_dates(post.at), **_urls("issue")}
    found |= {"pull_request_url": UNUSED, "_links": _links("html pull_request self")}
    if post.kind == "pullrequestreview":
        submitted = {} if post.state == "PENDING" else {"submitted_at": stamp(post.at)}
        return {**found, **submitted, "state": post.state, "commit_id": post.commit}
    return {
        **found,
        **_dates(post.at),
        **_all("", "diff_hunk path"),
        "url": UNUSED,
        "pull_request_review_id": post.review,
        "commit_id": head,
        "original_commit_id": post.commit,
    }


def permission(login, role):
    """Any role that GitHub does not have is a custom one, which can write."""
    level = {"triage": "read", "read": "read", "admin": "admin"}.get(role, "write")
    rights = {"pull": True, "push": level != "read", "admin": level == "admin"}
    person = {**user(login), "role_name": role, "permissions": rights}
    return {"permission": level, "role_name": role, "user": person}


def team(organisation, slug):
    owner = {
        **_node(4),
        **_dates(),
        **_urls("repos events hooks issues members public_members avatar html"),
        **_all(None, "description archived_at"),
        **_all(False, "has_organization_projects has_repository_projects"),
        **_all(0, "public_repos public_gists followers following"),
        "login": organisation,
        "type": "Organization",
    }
    return {
        **_node(5),
        **_dates(),
        **_urls("members html repositories"),
        **_all(slug, "name slug"),
        **_all(1, "members_count repos_count"),
        "description": None,
        "permission": "push",
        "type": "organization",
        "organization": owner,
    }


def run(state, web):
    path = f"{REPOSITORY}/.github/workflows/benchmark-tmpl.yml@{state.merge}"
    called = {"path": path, "sha": state.merge, "ref": "refs/pull/7/merge"}
    return {
        **_node(state.id),
        **_dates(state.at),
        **_urls("jobs logs check_suite cancel rerun artifacts workflow"),
        **_all(1, "run_number run_attempt workflow_id"),
        "html_url": f"{web}/actions/runs/{state.id}",
        "path": state.path,
        "event": state.event,
        "display_title": state.title,
        "head_sha": state.head,
        "head_branch": state.branch,
        "head_commit": None,
        "head_repository": repository(state.source),
        "repository": repository(),
        "actor": user(state.actor),
        "status": "completed",
        "conclusion": state.conclusion,
        "pull_requests": [],
        "referenced_workflows": [called] if state.merge else None,
    }


def job(state, index, web):
    number, told = state.id * 1000 + index, state.jobs[index]
    name, conclusion, attempt = (told, "success", 1) if isinstance(told, str) else told
    return {
        **_node(number),
        **_urls("run check_run"),
        **_all(stamp(state.at), "created_at started_at completed_at"),
        **_all(None, "workflow_name runner_id runner_name runner_group_id runner_group_name"),
        "html_url": f"{web}/actions/runs/{state.id}/job/{number}",
        "run_id": state.id,
        "run_attempt": attempt,
        "head_sha": state.head,
        "head_branch": state.branch,
        "name": name,
        "status": "completed",
        "conclusion": conclusion,
        "labels": [],
    }


def artifact(state):
    return {
        **_node(state.id),
        **_dates(),
        **_urls("archive_download"),
        "name": state.name,
        "size_in_bytes": state.size or len(state.content),
        "expired": state.expired,
        "expires_at": None,
    }


def status(posted):
    fields = {name: posted.get(name) for name in ("state", "context", "description", "target_url")}
    return {**_node(6), **_dates(), **_urls("avatar"), "creator": None, **fields}


def contents(path, encoded):
    return {
        **_urls("git html download"),
        **_all(path, "name path"),
        "_links": _all(UNUSED, "git html self"),
        "type": "file",
        "encoding": "base64",
        "content": encoded,
        "size": len(encoded),
        "sha": "e" * 40,
    }


def push(pull, head, moment):
    return {
        **_node(1),
        "before": "0" * 40,
        "after": head,
        "ref": f"refs/heads/{pull.branch}",
        "timestamp": stamp(moment),
        "activity_type": "push",
        "actor": user(pull.author),
    }
