"""Actions events, as a name and a payload."""

from tests.support.github.world import REPOSITORY

PUSH, SCHEDULE = ("push", {"ref": "refs/heads/main"}), ("schedule", {})


def finished(event, commit, branch="tune-7", source=REPOSITORY, title="", **more):
    run = {"event": event, "head_sha": commit, "head_branch": branch, "display_title": title}
    return "workflow_run", {
        "workflow_run": {**run, **more, "head_repository": {"full_name": source}}
    }


def dispatch(number):
    return "workflow_dispatch", {"inputs": {"pr-number": number}}


def deleted(post):
    comment = {"body": post.body, "user": {"login": post.author}}
    issue = {"number": post.number, "pull_request": {}}
    return "issue_comment", {"action": "deleted", "issue": issue, "comment": comment}
