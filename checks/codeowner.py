"""The signer owns the files that the pull request changes."""

from collections.abc import Iterator

from reviewbot.engine.finding import Finding, Status, fail, graded, unverified
from reviewbot.facts.core import Facts
from reviewbot.facts.owners import Duty, codeowners, duties, expects_signoff, standing, unsigned
from reviewbot.facts.signoff import posted
from reviewbot.location import Location
from reviewbot.policy.section import Section, Severity
from reviewbot.signoff.codeowners import is_login
from reviewbot.text import listed

TITLE = "CODEOWNER"
NOT_APPLICABLE = "No sign-off is needed."
PASSED = "The signer owns the changed files."
CODES = {
    "not-owner": "No owner of a changed file has signed.",
    "not-listed": "The signer is nowhere in CODEOWNERS.",
    "unknown-team": "A team's members cannot be read.",
    "own-work": "The author signed.",
}

applies = expects_signoff


class SignerRules(Section):
    """What it means when the signer is the author."""

    KEY = "owners"
    own_pull_request: Severity


def judge(facts: Facts) -> Iterator[Finding]:
    signer = posted(facts).signer.removeprefix("@")
    author = facts.github.pull.author.lower() if facts.github else None
    own_work = Status(facts.policy.of(SignerRules).own_pull_request)
    if signer.lower() == author and own_work is not Status.PASS:
        message = f"`{signer}` signed their own pull request."
        yield graded(own_work, "own-work", signer, message, "Ask another owner.")

    owners = codeowners(facts)
    specific = [duty for duty in duties(facts) if not duty.rule.is_default]
    eligible = [owner for duty in specific for owner in duty.signers] or owners.everyone
    signers = [signer]
    # Others' sign-offs complete that of an owner. They do not make an owner of anyone else.
    if standing(facts, signers, eligible) == "member":
        barred = author if own_work is Status.FAIL else None
        signers += [login for login in facts.cosigners if login.lower() != barred]

    missing = unsigned(facts, signers)
    # Whoever signs for a specific line is named in the file, and so covers the catch-all too.
    for duty in [duty for duty in missing if duty in specific] or missing:
        yield _unsigned(signer, duty, is_certain=missing[duty] == "outsider")
    if not duties(facts) and standing(facts, signers, eligible) != "member":
        message = f"`{signer}` is not known to be named in CODEOWNERS."
        fix = "Ask an owner to sign off."
        yield fail("not-listed", signer, message, fix, Location(owners.path))
    elif not missing and len(signers) > 1:
        yield Finding(Status.PASS, f"Between them, {_names(signers)} own the changed files.")


def _unsigned(signer: str, duty: Duty, is_certain: bool) -> Finding:
    files = _names(duty.paths)
    fix = f"Ask for a sign-off from one of {_names(duty.signers, most=12)}."
    if is_certain:
        message = f"`{signer}` does not own {files}, and no owner has signed for that."
        return fail("not-owner", signer, message, fix, duty.rule.where)
    unseen = _names([owner for owner in duty.signers if not is_login(owner)])
    return unverified(
        "unknown-team",
        signer,
        f"`{signer}` is not listed by name for {files}, and who stands behind {unseen} "
        "could not be read.",
        f"{fix} A team's members can be listed under `owners.teams` in the policy.",
        duty.rule.where,
    )


def _names(names: list[str] | tuple[str, ...], most: int = 6) -> str:
    return listed((f"`{name}`" for name in names), most)
