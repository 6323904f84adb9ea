"""Fuzz all that reads a sign-off or a description: `python fuzz/signoff_parser.py [FOLDER]`.

Needs atheris. Any exception but a clear refusal is a bug, and so is a slow input.
"""

import sys

import atheris

with atheris.instrument_imports(include=["reviewbot.signoff", "reviewbot.markup"]):
    from reviewbot.errors import Unreadable
    from reviewbot.policy.load import shipped_policy
    from reviewbot.signoff.answers import answers_to
    from reviewbot.signoff.comment import is_signoff, parse_signoff
    from reviewbot.signoff.template import own_checklist_page, parse_template
    from reviewbot.text import decode_saved
    from reviewbot_checks.description.claims import claims_in

POLICY = shipped_policy().checklist
TEMPLATE = parse_template(own_checklist_page(), None)
CLEAN = TEMPLATE.text.replace("[ ]", "[x]")


def read(text: str) -> None:
    is_signoff(text)
    try:
        signoff = parse_signoff(text)
    except Unreadable:
        return
    signoff.exception("golden-al")
    paired = [a.signed for a in answers_to(TEMPLATE.items, signoff, POLICY) if a.signed]
    assert len(set(paired)) == len(paired), "one signed item answered two"


def one_input(data: bytes) -> None:
    text = decode_saved(data[2:])
    for claim in claims_in(text):
        assert claim.values
    # Random bytes alone rarely look like a checklist, so most are spliced into one.
    place = int.from_bytes(data[:2])
    at = place % len(CLEAN)
    read(CLEAN[:at] + text + CLEAN[at:] if place % 4 else text)


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-timeout=5", *sys.argv[1:]], one_input)
    atheris.Fuzz()
