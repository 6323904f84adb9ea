"""The `gate` section."""

from typing import Literal

from reviewbot.policy.section import Login, Section


class GatePolicy(Section):
    """How verdicts are published, and how those of upstream's own verifier are found."""

    mode: Literal["enforce", "trial"]
    logins: tuple[Login, ...]
    verifier_logins: tuple[Login, ...]
    verifier_marker: str

    def posts_verdicts(self, login: str) -> bool:
        return login.lower() in map(str.lower, self.logins)
