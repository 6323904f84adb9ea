"""No server runs without CUDA graphs."""

from collections.abc import Iterator

from reviewbot.engine.finding import Finding, Status
from reviewbot.engine.launches import judge_launches
from reviewbot.engine.settings import doubt_findings
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import affected
from reviewbot.launch.flags.effective import servers_of
from reviewbot.launch.model import Resolution

TITLE = "Eager mode"
NOT_APPLICABLE = "No launch is affected."
PASSED = "Every server uses CUDA graphs."


def applies(facts: Facts) -> bool:
    return bool(affected(facts))


def judge(facts: Facts) -> Iterator[Finding]:
    def rule(resolution: Resolution) -> Iterator[Finding]:
        for server in servers_of(resolution, facts.policy.flags):
            settings = server.settings
            yield from doubt_findings(settings.doubts_about("enforce-eager"))
            if settings.is_on("enforce-eager"):
                eager = settings["enforce-eager"]
                yield Finding(
                    Status.FAIL, f"`{eager}` turns graphs off.", "Remove it.", eager.where
                )

    return judge_launches(facts, rule)
