"""What judging a merged tree means for a verdict."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from reviewbot.engine.finding import Status, fail
from reviewbot.engine.verdict import Result, Verdict, concluded
from reviewbot.errors import ReviewbotError
from reviewbot.evidence.tree import Tree
from reviewbot.facts.core import Facts
from reviewbot.launch.diff import Changed
from reviewbot.location import Location

# Not a check of the policy: none can be right about a change that cannot be merged.
MERGE = "merge"
_FIX = "Merge the target branch into yours, resolve the conflict, and push."


def conflict_results(facts: Facts) -> Iterator[Result]:
    if facts.conflicts:
        message = "`{}` conflicts with the target branch, so what would be merged is unknown."
        found = [
            fail("conflict", path, message.format(path), _FIX, Location(path))
            for path in facts.conflicts
        ]
        yield concluded(Result(MERGE, 22, "Merge", Status.PASS, ""), found, "")


def with_pushed_lines(verdict: Verdict, facts: Facts) -> Verdict:
    """Links and annotations lead to the head, where the target branch's new lines are missing."""
    if facts.pushed_tree is None:
        return verdict
    moved = _mover(facts.head_tree, facts.pushed_tree)

    def in_result(result: Result) -> Result:
        findings = (replace(one, where=moved(one.where)) for one in result.findings)
        return replace(result, findings=tuple(findings))

    def in_changed(each: Changed) -> Changed:
        where = moved(each.difference.where)
        return replace(each, difference=replace(each.difference, where=where))

    changes = (replace(it, changed=tuple(map(in_changed, it.changed))) for it in verdict.changes)
    return replace(verdict, results=tuple(map(in_result, verdict.results)), changes=tuple(changes))


def _mover(merged: Tree, pushed: Tree) -> Callable[[Location | None], Location | None]:
    @cache
    def lines_of(path: str) -> dict[int, int]:
        try:
            old, new = ((tree.read(path) or b"").split(b"\n") for tree in (merged, pushed))
        except ReviewbotError:
            return {}
        blocks = SequenceMatcher(None, old, new).get_matching_blocks()
        return {a + step: b + step for a, b, size in blocks for step in range(1, size + 1)}

    def moved(where: Location | None) -> Location | None:
        if not (where and where.line and where.path in pushed.entries):
            return where
        if merged.entries.get(where.path) == pushed.entries[where.path]:
            return where
        return Location(where.path, lines_of(where.path).get(where.line, 0))

    return moved
