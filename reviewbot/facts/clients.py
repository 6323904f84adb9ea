"""What the benchmark clients send."""

from reviewbot.facts.core import Facts
from reviewbot.launch.model import Process
from reviewbot.launch.prompts import uses_chat


def client_uses_chat(facts: Facts, client: Process) -> bool | None:
    """None when that cannot be told. A client that is a script is read at the head."""

    def read(path: str) -> str | None:
        inside = path.removeprefix(facts.policy.recipes.workspace_mount).lstrip("/")
        return facts.head_tree.text(facts.head.project.path(inside))

    return uses_chat(client, facts.policy.chat, read)
