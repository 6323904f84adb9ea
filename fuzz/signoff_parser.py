"""Fuzz all that reads a sign-off, waiver or description: `python fuzz/signoff_parser.py [FOLDER]`.

Needs atheris. Any exception but a clear refusal is a bug, and so is a slow input.
"""

import sys

import atheris

with atheris.instrument_imports(include=["reviewbot.signoff", "reviewbot.markup"]):
    from reviewbot.errors import Unreadable
    from reviewbot.policy.load import shipped_policy
    from reviewbot.signoff.answers import answers_to
    from reviewbot.signoff.comment import is_quoted_form, parse_signoff
    from reviewbot.signoff.passages import passages_in
    from reviewbot.signoff.reasons import labelled_exceptions
    from reviewbot.signoff.template import own_checklist_page, parse_template
    from reviewbot.signoff.waiver import parse_waiver
    from reviewbot.text import decode_saved
    from reviewbot_checks.description.claims import claims_in

POLICY = shipped_policy().checklist
TEMPLATE = parse_template(own_checklist_page(), None)
CLEAN = TEMPLATE.text.replace("[ ]", "[x]")


def read(text: str) -> None:
    is_quoted_form(text)
    try:
        signoff = parse_signoff(text)
    except Unreadable:
        return
    for passage in passages_in(signoff.details):
        dict(labelled_exceptions(passage))
    paired = [a.signed for a in answers_to(TEMPLATE.items, signoff, POLICY) if a.signed]
    assert len(set(paired)) == len(paired), "one signed item answered two"


def one_input(data: bytes) -> None:
    text = decode_saved(data[2:])
    parse_waiver("1.md", text, ()).names("a/b c.sh")
    for claim in claims_in(text):
        assert claim.values
    # Random bytes alone rarely look like a checklist, so most are spliced into one.
    place = int.from_bytes(data[:2])
    at = place % len(CLEAN)
    read(CLEAN[:at] + text + CLEAN[at:] if place % 4 else text)


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-timeout=5", *sys.argv[1:]], one_input)
    atheris.Fuzz()
