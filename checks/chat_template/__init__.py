"""Rule 9: a speculative config is benchmarked through the chat template."""

from collections.abc import Iterator
from functools import partial

from reviewbot.benchmarks.point import FIXED_LENGTH
from reviewbot.engine.finding import Finding, fail, unverified
from reviewbot.engine.launches import any_launch, gap_finding, judge_launches
from reviewbot.engine.settings import doubt_findings
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import affected
from reviewbot.launch.flags.effective import possible_launches
from reviewbot.launch.flags.model import Doubt
from reviewbot.launch.model import Process, Resolution
from reviewbot.launch.speculation import launch_speculation, speculation_doubts

from .prompts import chat_endpoint, client_uses_chat
from .settings import ChatSwitches

TITLE = "Chat template"
NOT_APPLICABLE = "No affected point uses speculative decoding."
PASSED = "Every speculative point is benchmarked through the chat template."
CODES = {
    "raw-prompts": "The client skips the chat template.",
    "unknown-prompts": "The client may skip the chat template.",
    "no-client": "No client was found.",
}


def applies(facts: Facts) -> bool:
    return any_launch(facts, lambda it: _speculates(facts, it) or _doubts(facts, it))


def judge(facts: Facts) -> Iterator[Finding]:
    # Agentic replay uses the chat endpoint, unless its command names another.
    raw_replays = {
        item.point
        for item in affected(facts)
        if item.point.agentic
        and any(
            chat_endpoint(one, facts.policy.of(ChatSwitches)) is False for one in item.head.clients
        )
    }
    return judge_launches(
        facts,
        partial(_launch, facts),
        needs=(),
        only=lambda point: point.scenario == FIXED_LENGTH or point in raw_replays,
    )


def _speculates(facts: Facts, resolution: Resolution) -> bool:
    launches = (one for written in resolution.launches for one in possible_launches(written))
    return any(
        launch_speculation(one, resolution.point.model_prefix, facts.policy) for one in launches
    )


def _doubts(facts: Facts, resolution: Resolution) -> list[Doubt]:
    launches = (one for written in resolution.launches for one in possible_launches(written))
    return [doubt for one in launches for doubt in speculation_doubts(one, facts.policy)]


def _launch(facts: Facts, resolution: Resolution) -> Iterator[Finding]:
    answers = [(client, client_uses_chat(facts, client)) for client in resolution.clients]
    if answers and all(uses_chat for _, uses_chat in answers):
        return
    if not _speculates(facts, resolution):
        yield from doubt_findings(_doubts(facts, resolution))
        yield from (gap_finding(gap) for gap in resolution.gaps if gap.aspect == "server")
        return
    for client, uses_chat in answers:
        if not uses_chat:
            yield _raw(facts, resolution, client, is_certain=uses_chat is False)
    if not answers:
        gaps = [gap_finding(gap) for gap in resolution.gaps if gap.aspect == "client"]
        message = f"`{resolution.source}` drafts, but no benchmark client was found."
        fix = "Start the client so that its command can be read."
        yield from gaps or [
            unverified("no-client", resolution.source, message, fix, resolution.launches[0].where)
        ]


def _raw(facts: Facts, resolution: Resolution, client: Process, is_certain: bool) -> Finding:
    policy = facts.policy.of(ChatSwitches)
    if resolution.point.agentic:
        fix = "Replay against the chat endpoint."
    elif resolution.recipe is None:
        fix = f"Pass `{policy.flags[0]}` to the client."
    elif client.argv[0] == "sa-bench":
        fix = "Set `benchmark.use_chat_template: true`."
    elif "srt-recipe-dir" in resolution.point.entry:
        # The launcher refuses a recipe of this layout that sets the variable.
        fix = f"Use the shared block's `benchmark.command`, or pass `{policy.flags[0]}` to yours."
    else:
        fix = f"Set `{policy.variable}: 'true'` in `benchmark.env`."
    if not is_certain:
        message = f"`{resolution.source}` drafts, and its client may not use the chat template."
        return unverified("unknown-prompts", resolution.source, message, fix, client.where)
    message = (
        f"`{resolution.source}` drafts, but its client sends raw prompts, on which a draft is "
        "accepted at another rate than in chat."
    )
    return fail("raw-prompts", resolution.source, message, fix, client.where)
