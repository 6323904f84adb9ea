"""Filling in the checklist template."""

import re
from collections.abc import Mapping, Sequence

from reviewbot.signoff.comment import DETAILS_HEADING, PLACEHOLDER, SIGNATURE, Item
from reviewbot.signoff.template import Template

NO_SIGNER = "FILL_IN_GITHUB_USERNAME"
_UNFILLED = re.compile(r"^[-*+ ]*+([^:\n]{1,80}):[*_` ]*+TODO[*_`. ]*+$", re.MULTILINE)
_EMPTY_BOX = re.compile(r"\[ ?\]")


def note(text: str) -> str:
    """A word to the signer. Hidden once posted, so never read as their reason."""
    return f"<!-- {text.replace('<!--', '<!-').replace('-->', '-- >')} -->"


def unfilled_labels(details: str) -> list[str]:
    """The labels that still have the `TODO` which `draft` put after them."""
    return [label.strip("*_` ") for label in _UNFILLED.findall(details)]


def filled(
    template: Template, unticked: Mapping[Item, str], details: Sequence[str], signer: str
) -> str:
    """The template with every item ticked but `unticked`, each of which gets its note."""
    lines = template.text.replace(NO_SIGNER, signer or NO_SIGNER).splitlines()
    for item in template.items:
        line = lines[item.line - 1]
        ticked = _EMPTY_BOX.sub("[x]", line, count=1)
        lines[item.line - 1] = f"{line} {note(unticked[item])}" if item in unticked else ticked
    return "\n".join(_with_details(lines, details) if details else lines) + "\n"


def _with_details(lines: list[str], details: Sequence[str]) -> list[str]:
    lines = [line for line in lines if not PLACEHOLDER.search(line)]
    for index, line in enumerate(lines):
        if DETAILS_HEADING.match(line):
            return [*lines[: index + 1], *details, *lines[index + 1 :]]
    end = next((index for index, line in enumerate(lines) if SIGNATURE.match(line)), len(lines))
    return [*lines[:end], "", "### Additional detail section:", *details, "", *lines[end:]]
