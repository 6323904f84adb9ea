"""Whether a benchmark client sends its prompts through the chat template."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

from reviewbot.facts.core import Facts
from reviewbot.launch.flags.values import variable_value
from reviewbot.launch.model import Process
from reviewbot.paths import last_part
from reviewbot.patterns import fits
from reviewbot.unknown import OPEN, choices, is_known

from .settings import ChatSwitches

# argparse accepts a prefix, and one this long is unique among the client's flags.
_SHORTEST_PREFIX = len("--use-c")
_COMMENT = re.compile(r"(?:^|\s)#.*")


def uses_chat(
    client: Process, policy: ChatSwitches, read: Callable[[str], str | None]
) -> bool | None:
    """None when that cannot be told. `read` gives the text of a script that the client names."""
    if any(_is_switch(word, policy) for word in client.argv) or chat_endpoint(client, policy):
        return True
    program = client.argv[0]
    if last_part(program) in ("bash", "sh") or program.endswith(".sh"):
        script = next((word for word in client.argv if word.endswith(".sh")), None)
        return _script_uses_chat(client, (script and read(script)) or "", policy)
    return None if _may_hide_flag(client.argv) else False


def chat_endpoint(client: Process, policy: ChatSwitches) -> bool | None:
    """None when the client is given no endpoint, or an unknown one."""
    given: dict[str, str] = {}
    for word, following in pairwise([*client.argv, ""]):
        flag, equals, value = word.partition("=")
        if flag in policy.endpoints:
            given[flag] = value if equals else following
    if any(fits(value, policy.endpoints[flag]) for flag, value in given.items()):
        return True
    return False if given and all(map(is_known, given.values())) else None


def _is_switch(word: str, policy: ChatSwitches) -> bool:
    spellings = _spellings(policy.flags)
    return spellings.issuperset(choices(word)) if OPEN in word else word in spellings


@cache
def _spellings(flags: tuple[str, ...]) -> frozenset[str]:
    shortened = (flag[:end] for flag in flags for end in range(_SHORTEST_PREFIX, len(flag)))
    return frozenset([*flags, *shortened])


def _may_hide_flag(argv: Sequence[str]) -> bool:
    """An unknown word that follows a flag is that flag's value."""
    return any(
        word.startswith(OPEN) and not before.startswith("-") for before, word in pairwise(argv)
    )


def _script_uses_chat(client: Process, script: str, policy: ChatSwitches) -> bool | None:
    code = _COMMENT.sub("", script)
    default = re.search(rf"\$\{{{re.escape(policy.variable)}:?[-=](\w+)\}}", code)
    if value := client.env.get(policy.variable) or (default and default[1]):
        return variable_value(value) in ("1", "on") if is_known(value) else None
    if policy.variable not in code and any(flag in code for flag in policy.flags):
        return True
    return None


def client_uses_chat(facts: Facts, client: Process) -> bool | None:
    """None when that cannot be told. A client that is a script is read at the head."""

    def read(path: str) -> str | None:
        inside = path.removeprefix(facts.policy.recipes.workspace_mount).lstrip("/")
        return facts.head_tree.text(facts.head.project.path(inside))

    return uses_chat(client, facts.policy.of(ChatSwitches), read)
