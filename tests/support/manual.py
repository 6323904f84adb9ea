"""Writes the parts of docs/checks.md that the checks themselves state: `make docs`."""

import re

from reviewbot.engine.finding import COMMON_CODES
from reviewbot.engine.registry import load_checks
from reviewbot.policy.load import shipped_policy
from tests.support import ROOT

PAGE = ROOT / "docs/checks.md"


def table(*rows):
    head, *body = (f"| {' | '.join(map(str, row))} |".replace("  ", " ") for row in rows)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body]) + "\n"


def with_table(page, heading, rows):
    """`page`, with `rows` as the table that ends the section under `heading`."""
    before, title, rest = re.split(rf"(?m)^(#+ {heading}\n)", page)
    section, mark, after = rest.partition("\n## ")
    prose = re.sub(r"(?m)(?:^\|.*\n)+\Z", "", section).rstrip("\n")
    return f"{before}{title}{prose}\n\n{table(*rows)}{mark}{after}"


def codes(meanings):
    return [("Code", "Meaning"), *((f"`{code}`", text) for code, text in meanings.items())]


def generated(page):
    policy = shipped_policy()
    index = [("Rule", "Id", "Title", "From")]
    for name, check in load_checks(policy).items():
        settings = policy.checks[name]
        index.append((settings.number, f"[`{name}`](#{name})", check.TITLE, settings.starts or ""))
        page = with_table(page, name, codes(check.CODES))
    return with_table(with_table(page, "Checks", index), "Codes", codes(COMMON_CODES))


if __name__ == "__main__":
    PAGE.write_text(generated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
