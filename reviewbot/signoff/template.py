"""The checklist that a sign-off is copied from."""

from dataclasses import dataclass
from itertools import dropwhile, groupby, takewhile
from pathlib import Path

from reviewbot.benchmarks.project import Project
from reviewbot.errors import BrokenFile
from reviewbot.location import Location
from reviewbot.markup import Line, visible_lines
from reviewbot.signoff.comment import OPENING, Item, parse_signoff
from reviewbot.text import decode_saved

PAGE_NAME = "PR_REVIEW_CHECKLIST.md"


@dataclass(frozen=True)
class Template:
    # As the page has it, ready to be filled in. An item's `line` counts within this text.
    text: str
    items: tuple[Item, ...]
    links: frozenset[str]
    # The line of the page before the text; None for reviewbot's own checklist.
    start: Location | None

    def where(self, item: Item) -> Location | None:
        return self.start and Location(self.start.path, self.start.line + item.line)


def own_checklist_page() -> str:
    """reviewbot's wording of the checklist, for a repository that has none."""
    return Path(__file__).with_name(PAGE_NAME).read_text(encoding="utf-8")


def template_of(project: Project) -> Template:
    path = project.find(project.policy.layout.checklist)
    if path is None:
        return parse_template(own_checklist_page(), None)
    return parse_template(decode_saved(project.tree.read(path) or b""), path)


def parse_template(page: str, path: str | None) -> Template:
    block = _block(list(visible_lines(page)))
    first, last = (block[0].number, block[-1].number) if block else (1, 0)
    text = "\n".join(page.split("\n")[first - 1 : last]).rstrip() + "\n"
    form = parse_signoff(text)
    if not form.items:
        reason = f"has no template: a fenced block with `{OPENING}` and checkboxes"
        raise BrokenFile(reason, Location(path or PAGE_NAME))
    start = Location(path, first - 1) if path else None
    return Template(text, form.items, frozenset(form.links), start)


def _block(lines: list[Line]) -> list[Line]:
    """The fenced block with the opening phrase. The earliest pages had no fence."""
    below = list(dropwhile(lambda line: line.text.lower() != "## template", lines)) or lines
    for kind, run in groupby(below, key=lambda line: line.kind):
        block = list(run)
        if kind == "code" and any(OPENING in line.text for line in block):
            return block
    form = dropwhile(lambda line: not line.text.startswith(OPENING), below)
    return list(takewhile(lambda line: not line.text.startswith("## "), form))
