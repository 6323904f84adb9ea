"""The lines of a sign-off's details that can be looked up for the signer."""

from collections.abc import Callable, Iterator

from reviewbot.errors import Skipped, Unreadable
from reviewbot.escape import code, link, markdown, printable
from reviewbot.facts.cookbook import needs_recipe, recipe_link
from reviewbot.facts.core import Facts
from reviewbot.facts.drafts import statements, suggested_statements
from reviewbot.facts.golden import drafters
from reviewbot.facts.patches import needed_waivers
from reviewbot.facts.runs import sweep, sweep_links
from reviewbot.facts.runs_results import coverage
from reviewbot.facts.runs_scope import needs_sweep
from reviewbot.facts.scope import affected
from reviewbot.signoff.form import note


def evidence_lines(facts: Facts) -> list[str]:
    """A part that cannot be looked up leaves a note that says why."""
    parts: dict[str, Callable[[Facts], Iterator[str]]] = {
        "commit": _commit,
        "runs": _runs,
        "recipe": _recipes,
        "golden values": _golden_values,
        "draft's precision": _drafts,
        "Pareto counts": _frontiers,
        "waivers": _waivers,
    }
    lines, notes = [], []
    for name, part in parts.items():
        try:
            for line in part(facts):
                lines.append(f"- {line}")
        except (Skipped, Unreadable) as error:
            notes.append(note(printable(f"Fill in the {name} yourself: {error}")))
    return [*dict.fromkeys(lines), *notes]


def _commit(facts: Facts) -> Iterator[str]:
    # The gate binds the sign-off to this commit, which a local head need not be.
    if facts.github:
        yield f"Reviewed commit: `{facts.head_tree.commit}`"


def _runs(facts: Facts) -> Iterator[str]:
    if needs_sweep(facts):
        yield from (f"Sweep: {url}" for url in sweep_links(facts))


def _recipes(facts: Facts) -> Iterator[str]:
    points = (item.point for item in affected(facts) if needs_recipe(facts, item.point))
    for point in {(point.engine, point.model): point for point in points}.values():
        if url := recipe_link(facts, point):
            yield f"Recipe for {code(point.model)}: {link('cookbook page', url)}"


def _golden_values(facts: Facts) -> Iterator[str]:
    for item in affected(facts):
        for drafter in drafters(facts, item.head) if item.point.agentic else ():
            if (golden := drafter.golden).value is not None and not drafter.doubts:
                yield (
                    f"Golden acceptance length of {code(item.point.model_prefix)} at draft length "
                    f"{drafter.speculation.length}: {golden.value:g} ({code(str(golden.where))})"
                )


def _drafts(facts: Facts) -> Iterator[str]:
    labels = facts.policy.drafts.statements
    stated = [labels[name].label for name in statements(facts)]
    for label, text in suggested_statements(facts).items():
        if label not in stated:
            yield f"{label}: {markdown(text) if text else 'TODO'}"


def _frontiers(facts: Facts) -> Iterator[str]:
    for curve in coverage(facts) if needs_sweep(facts) and sweep(facts) else ():
        count = f"{curve.on_frontier} of {curve.measured} measured points"
        yield f"Pareto frontier of {code(str(curve.curve))}: {count}"


def _waivers(facts: Facts) -> Iterator[str]:
    blob_url = facts.github.pull.blob_url if facts.github else ""
    for path in needed_waivers(facts):
        yield f"Waiver: {link(code(path), f'{blob_url}/{path}')}"
