"""What the policy says to this check alone."""

from reviewbot.policy.chat import ChatPolicy


class ChatSwitches(ChatPolicy):
    """How a client's command asks for the chat template."""

    KEY = "chat"
    flags: tuple[str, ...]
    # By flag: patterns of the values that choose the chat endpoint, which applies the template.
    endpoints: dict[str, tuple[str, ...]]
