"""How much work one script may cause. Real launches stay far below each limit."""

from reviewbot.errors import Unreadable

MAX_SCRIPT_LENGTH = 1_000_000
MAX_NESTING = 40
MAX_BRACE_WORDS = 20_000
MAX_STEPS = 60_000
MAX_LOOP_ROUNDS = 2_000
MAX_CALL_DEPTH = 32
MAX_JOINS = 5_000
MAX_STRING_LENGTH = 1_000_000
MAX_WORDS = 10_000
MAX_PATTERN_LENGTH = 2_000

# Handling this many characters or words counts as one step.
CHARACTERS_PER_STEP = 400
WORDS_PER_STEP = 20


class Unfollowable(Unreadable):
    """The script is malformed or passes a limit, so what it does from here on is unknown."""


def past(limit: int, what: str) -> Unfollowable:
    return Unfollowable(f"the script passes the limit of {limit:,} {what}")


def check_length(length: int) -> None:
    if length > MAX_STRING_LENGTH:
        raise past(MAX_STRING_LENGTH, "characters in one string")


def check_count(count: int) -> None:
    if count > MAX_WORDS:
        raise past(MAX_WORDS, "words in one list")
