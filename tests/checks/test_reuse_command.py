import pytest

from reviewbot.evidence.github.port import Permission
from reviewbot.facts.runs.reuse import reuse_command
from tests.support.repo import told
from tests.support.story import Story, swept


def after(body, author="writer", **fields):
    story = swept()
    story.github.add_comment(author, body, **fields)
    return story


@pytest.mark.parametrize(
    "body",
    [
        "/use 101",
        "/reuse-sweep-run 101",
        "/reuse-sweep-run",
        "Looks good.\r\n  /use  101 \r\nThanks",
    ],
)
def test_a_command_on_its_own_line_passes(body):
    assert after(body).judge("reuse-command").status == "pass"


@pytest.mark.parametrize(
    "body", ["/use", "/use latest", "please /use 101", "> /use 101", "`/use 101`", "/use 101 now"]
)
def test_anything_else_warns_and_names_the_run(body):
    result = after(body).judge("reuse-command")
    assert (result.status, result.needs_maintainer) == ("warn", False)
    assert "`/use 101`" in result.findings[0].fix


def test_a_review_is_not_the_conversation():
    assert (
        told(after("/use 101", kind="pullrequestreview").judge("reuse-command")) == "warn: missing"
    )


@pytest.mark.parametrize(
    "permission", [Permission("read", "triage"), Permission("write", "custom")]
)
def test_it_takes_write_access(permission):
    story = after("/use 101", "visitor")
    story.github.permissions["visitor"] = permission
    result = story.judge("reuse-command")
    assert told(result) == "warn: missing"
    assert "`visitor` wrote `/use 101`, but has no write access" in result.summary


def test_the_last_line_of_the_newest_authorised_comment_wins():
    story = after("/use 1")
    story.github.add_comment("writer", "/use 2\n/use 3")
    story.github.add_comment("visitor", "/use 4")
    assert reuse_command(story.facts()).run_id == 3


def test_a_label_that_spoils_the_sweep_warns():
    story = Story(labels=("agentx-fast",))
    story.use(101)
    assert "`agentx-fast` shortens" in story.judge("reuse-command").summary
