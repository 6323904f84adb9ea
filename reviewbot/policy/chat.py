"""The `chat` section."""

from reviewbot.policy.section import Section


class ChatPolicy(Section):
    """How a benchmark client is told to send its prompts through the chat template."""

    # The switch of a client that is a shell script.
    variable: str
    # Variables that add fields to every request, such as the switch for thinking.
    request_variables: tuple[str, ...]
