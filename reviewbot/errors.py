"""Every way in which reviewbot declines to answer."""

from reviewbot.location import Location


class ReviewbotError(Exception):
    """An expected failure, shown as one message and never as a traceback."""

    def __init__(self, reason: str, where: Location | None = None) -> None:
        super().__init__(reason, where)
        self.reason = reason
        self.where = where

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}" if self.where else self.reason


class InputError(ReviewbotError):
    """The invocation is wrong, or the repository is not understood. Exit code 2."""


class Unreadable(ReviewbotError):
    """Evidence could not be read. The check that needed it is `unverified`."""


class BrokenFile(Unreadable):
    """A file is malformed or past a limit."""


class ServiceError(Unreadable):
    """An outside service failed, so trying again may help. Exit code 3."""


class Skipped(ReviewbotError):
    """A local run lacks GitHub, the network or a sign-off."""
