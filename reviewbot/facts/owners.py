"""Whose sign-off a pull request needs, and who may accept its warnings."""

from collections.abc import Iterable
from dataclasses import dataclass

from reviewbot.evidence.github.port import Membership
from reviewbot.facts.core import Facts, change_fact
from reviewbot.signoff.codeowners import CodeOwners, OwnerRule, is_login, is_team, read_codeowners


@dataclass(frozen=True)
class Duty:
    """Changed files that one CODEOWNERS line decides."""

    rule: OwnerRule
    paths: tuple[str, ...]
    # Any one of these may sign. Under the catch-all line, that is everyone in the file.
    signers: tuple[str, ...]


@change_fact
def codeowners(facts: Facts) -> CodeOwners:
    return read_codeowners(facts.target_tree)


@change_fact
def duties(facts: Facts) -> tuple[Duty, ...]:
    """In the order of the file's lines. A file that nobody owns is in none."""
    owners = codeowners(facts)
    decided: dict[OwnerRule, list[str]] = {}
    for path in facts.changed:
        if (rule := owners.rule_for(path)) and rule.owners:
            decided.setdefault(rule, []).append(path)
    return tuple(
        Duty(rule, tuple(decided[rule]), owners.everyone if rule.is_default else rule.owners)
        for rule in sorted(decided, key=lambda rule: rule.where)
    )


@change_fact
def needs_signoff(facts: Facts) -> bool:
    """Whether a changed file has an owner besides the core teams and the repository's admins."""
    owners = dict.fromkeys(owner for duty in duties(facts) for owner in duty.rule.owners)
    return any(
        not facts.policy.owners.is_core(owner) and not (is_login(owner) and _is_admin(facts, owner))
        for owner in owners
    )


def expects_signoff(facts: Facts) -> bool:
    """Whether there is a sign-off to judge, or there should be. A local run assumes so."""
    if facts.audit:
        return False
    return facts.signoff is not None or facts.github is None or needs_signoff(facts)


def is_maintainer(facts: Facts, login: str) -> bool:
    return facts.policy.owners.is_maintainer(login) or _is_admin(facts, login)


def standing(facts: Facts, logins: Iterable[str], owners: Iterable[str]) -> Membership:
    """Whether any of `logins` is among `owners`, by name or through a team."""
    names, owners = [login.removeprefix("@").lower() for login in logins], tuple(owners)
    if any(name in owners for name in names):
        return "member"
    best: Membership = "outsider"
    for name in names:
        for owner in owners:
            found = _membership(facts, name, owner)
            if found == "member":
                return found
            best = found if found == "unknown" else best
    return best


def unsigned(facts: Facts, logins: Iterable[str]) -> dict[Duty, Membership]:
    """The duties that none of `logins` is known to fulfil, each with the reason."""
    logins = tuple(logins)
    found = {duty: standing(facts, logins, duty.signers) for duty in duties(facts)}
    has_owner = "member" in found.values()
    return {
        duty: answer
        for duty, answer in found.items()
        # A file of the core team alone asks for no sign-off, so not seeing that team blocks nobody.
        if answer == "outsider"
        or (answer == "unknown" and not (has_owner and _is_core_only(facts, duty)))
    }


def _is_core_only(facts: Facts, duty: Duty) -> bool:
    return all(map(facts.policy.owners.is_core, duty.signers))


def _membership(facts: Facts, login: str, owner: str) -> Membership:
    if not is_team(owner):
        # GitHub does not tell which login has an email address.
        return "outsider" if is_login(owner) else "unknown"
    seen = facts.github.membership(owner, login) if facts.github else "unknown"
    roster = facts.policy.owners.roster(owner)
    if seen != "unknown" or roster is None:
        return seen
    return "member" if login in roster else "outsider"


def _is_admin(facts: Facts, login: str) -> bool:
    return facts.github is not None and facts.github.permission(login).is_admin
