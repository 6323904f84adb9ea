"""The sign-off, and the checklist that it answers."""

from reviewbot.errors import BrokenFile, Skipped
from reviewbot.facts.core import Facts, SignoffText, fact
from reviewbot.signoff.comment import Signoff, parse_signoff
from reviewbot.signoff.template import Template, template_of


def posted(facts: Facts) -> SignoffText:
    if facts.signoff is None:
        raise Skipped("there is no sign-off to read")
    return facts.signoff


@fact
def signoff(facts: Facts) -> Signoff:
    body = posted(facts).body
    try:
        return parse_signoff(body, template(facts).links)
    except BrokenFile:
        # Only the `checklist` check depends on the template being sound.
        return parse_signoff(body)


@fact
def template(facts: Facts) -> Template:
    """The checklist in force when the sign-off was last confirmed."""
    return template_of(facts.snapshot(facts.template_tree or facts.target_tree).project)
