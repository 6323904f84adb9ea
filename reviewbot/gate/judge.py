"""The verdict on each sign-off, and the one that speaks for the pull request."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from reviewbot.engine.finding import Status
from reviewbot.engine.run import run_checks
from reviewbot.engine.verdict import Result, Verdict
from reviewbot.evidence.github.visit import Visit
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.gate.accept import Acceptances, with_acceptances
from reviewbot.gate.facts import target_at
from reviewbot.gate.signoffs import Standing

# The check that fails while only another owner's sign-off is missing.
OWNERS_CHECK = "codeowner"


@dataclass(frozen=True)
class Judge:
    visit: Visit
    facts: Facts
    only: tuple[str, ...] | None
    accepted: Acceptances

    def together(self, current: Sequence[Standing]) -> dict[str, Verdict]:
        """By each sign-off's key.

        One that is rejected covers no file for the others, so they are judged again without it.
        """
        verdicts: dict[str, Verdict] = {}
        while True:
            verdicts |= {each.signoff.key: self.verdict(each, current) for each in current}
            passing = [each for each in current if not blockers(verdicts[each.signoff.key])]
            if len(passing) == len(current):
                return verdicts
            current = passing

    def verdict(self, standing: Standing | None, beside: Iterable[Standing] = ()) -> Verdict:
        facts = self.facts
        if standing:
            signoff, visit = standing.signoff, self.visit
            then = target_at(visit, standing.confirmed) if standing.confirmed else None
            cosigners = tuple(each.signoff.author for each in beside if each is not standing)
            template = visit.git.tree(then) if then else facts.target_tree
            facts = facts.signed(SignoffText(signoff.body, signoff.author), cosigners, template)
        return with_acceptances(run_checks(facts, self.only), self.accepted)

    def waived(self) -> Verdict:
        """What needs a sign-off to read does not apply where none is needed."""

        def settled(result: Result) -> Result:
            if result.status is Status.SKIPPED:
                return replace(result, status=Status.NA, summary="No sign-off is needed.")
            findings = (each for each in result.findings if each.status is not Status.SKIPPED)
            return replace(result, findings=tuple(findings))

        verdict = self.verdict(None)
        if self.visit.outside.ledger.lacking:
            return verdict
        return replace(verdict, results=tuple(map(settled, verdict.results)))


def blockers(verdict: Verdict) -> list[str]:
    return [result.id for result in verdict.results if result.blocks]


def deciding(verdicts: Iterable[Verdict]) -> Verdict | None:
    """One that passes, else the one that says most. Of two alike, the later."""

    def rank(verdict: Verdict) -> tuple[bool, ...]:
        blocking = blockers(verdict)
        is_incomplete = OWNERS_CHECK in blocking
        return bool(blocking), is_incomplete, not verdict.is_outage, not verdict.needs_maintainer

    return min(reversed(list(verdicts)), key=rank, default=None)
