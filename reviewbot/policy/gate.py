"""The `gate` section."""

from reviewbot.policy.section import Login, Section


class GatePolicy(Section):
    """How verdicts are published."""

    logins: tuple[Login, ...]

    def posts_verdicts(self, login: str) -> bool:
        return login.lower() in map(str.lower, self.logins)
