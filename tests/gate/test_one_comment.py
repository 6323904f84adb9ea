"""One comment, from the first push to the merge."""

import pytest
from markdown_it import MarkdownIt

from reviewbot.signoff.comment import OPENING, is_signoff
from tests.gate.scene import CHECKLIST, MAIN, bump
from tests.support.repo import MASTER, RECIPE


def steps(scene):
    """The rows of the table of what blocks, as (cause, who, next step)."""
    table = scene.verdict().split("\n\n")[1].splitlines()[2:]
    return [tuple(row.strip("| ").split(" | ")) for row in table if row.startswith("|")]


def test_it_is_begun_at_the_first_push_and_kept_up_to_the_merge(scene):
    scene.start({**bump(), MASTER: bump()[MASTER].replace("lmsysorg/", "vendor/")})
    scene.world.runs.remove(scene.swept)
    scene.world.posts.clear()
    assert (scene.gated(), scene.headline) == ("pending", "Rejected: the author must act")
    (image, _, _), (sweep, _, _), (signoff, who, _) = steps(scene)
    assert ("vendor/sglang" in image, "passed a sweep" in sweep) == (True, True)
    assert ("`nvidia-owner`" in signoff, who) == (True, "signer")
    (comment,) = scene.world.verdicts()

    scene.replace(MASTER, "vendor/", "lmsysorg/")
    assert (scene.gated(), scene.headline) == ("pending", "Waiting for the author and a signer")
    scene.sweep()
    assert (scene.gated(), scene.headline) == ("pending", "Waiting for a signer")
    scene.sign()
    scene.sign("amd-owner")
    assert (scene.gated(), scene.headline) == ("success", "Passed")
    assert scene.world.verdicts() == [comment]


def test_after_a_push_it_asks_for_the_sweep_and_the_confirmation_at_once(scene):
    scene.start().sign()
    head = scene.replace(RECIPE, "0.85", "0.9")
    assert scene.gated() == "pending"
    (sweep, author, _), (_, signer, action) = steps(scene)
    assert ("is stale" in sweep, author, signer) == (True, "author", "signer @nvidia-owner")
    assert f"/reviewbot confirm {head}" in action


@pytest.mark.parametrize(
    ("author", "command", "answer"),
    [
        ("nvidia-owner", "/reviewbot confrim abc", "it is no command"),
        ("nvidia-owner", "/review-bot recheck", "it is no command"),
        ("nvidia-owner", "/reviewbot", "it is no command"),
        ("nvidia-owner", "/reviewbot confirm", "names no commit"),
        ("author", "/reviewbot confirm abc1234", "no sign-off to confirm"),
        ("stranger", "/reviewbot draft", "no write access"),
        ("stranger", "/reviewbot accept all Please", "not a maintainer"),
        ("admin", "/reviewbot accept swep Fine", "The nearest is `sweep`"),
    ],
)
def test_a_command_without_effect_is_answered(scene, author, command, answer):
    scene.start().sign()
    scene.world.comment(author, command)
    assert scene.gated() == "success"
    assert answer in scene.verdict()


def test_the_answer_goes_once_the_command_is_given_rightly(scene):
    scene.start().sign()
    scene.world.comment("nvidia-owner", "/reviewbot confrim")
    scene.world.comment("nvidia-owner", f"/reviewbot confirm {scene.world.head()}")
    scene.gate()
    assert "no effect" not in scene.verdict()


def test_a_custom_role_is_named_as_the_reason(scene):
    scene.start().sign()
    scene.world.roles["nvidia-owner"] = "benchmarker"
    assert scene.gated() == "pending"
    assert "their role `benchmarker` is a custom one" in scene.verdict()


def test_draft_puts_a_form_there_that_counts_only_once_an_owner_posts_it(scene):
    scene.start(main={**MAIN, CHECKLIST: None}).world.comment("nvidia-owner", "/reviewbot draft")
    assert scene.gated() == "pending"
    comment = scene.verdict()
    assert not is_signoff(comment, "nvidia-owner")
    *_, form = (token.content for token in MarkdownIt().parse(comment) if token.type == "fence")
    assert form.startswith(OPENING)
    assert is_signoff(form, "nvidia-owner")

    scene.sign(body=form.replace("[ ]", "[x]"))
    assert scene.gated() == "success"
    assert OPENING not in scene.verdict()


def test_a_comment_in_a_persons_name_never_holds_the_form(scene):
    scene.start().world.comment("nvidia-owner", "/reviewbot draft")
    scene.world.viewer = "admin"
    assert scene.verify("--post").code == 0
    assert OPENING not in scene.verdict()
