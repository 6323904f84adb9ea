"""The `owners` section."""

from reviewbot.policy.section import Login, Section


class OwnersPolicy(Section):
    """Who may sign off, and who may accept a warning."""

    core_teams: tuple[Login, ...]
    maintainers: tuple[Login, ...]
    teams: dict[str, tuple[Login, ...]]

    def is_core(self, owner: str) -> bool:
        return _plain(owner) in map(_plain, self.core_teams)

    def is_maintainer(self, login: str) -> bool:
        return _plain(login) in map(_plain, self.maintainers)

    def roster(self, team: str) -> frozenset[str] | None:
        """The lower-cased logins listed for `org/team`; None if the team is not listed."""
        for name, members in self.teams.items():
            if _plain(name) == _plain(team):
                return frozenset(map(_plain, members))
        return None


def _plain(name: str) -> str:
    return name.removeprefix("@").lower()
