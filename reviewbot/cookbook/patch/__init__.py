"""The change to a cookbook page that would document a config's launches."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff

from reviewbot.cookbook.model import Page
from reviewbot.cookbook.patch.commands import Deployment, fences
from reviewbot.cookbook.patch.preset import with_presets
from reviewbot.cookbook.vllm.page import RecipePage


def documenting_diff(page: Page, config: str, deployments: Sequence[Deployment]) -> str:
    """For `git apply` in a clone of the page's repository."""
    before = page.source.text(page.path) or ""
    text = before.replace("\r\n", "\n").removesuffix("\n") + "\n"
    if isinstance(page, RecipePage):
        after = with_presets(text, page, config, deployments)
    else:
        after = text + "".join(_sections(deployments))
    after = after.replace("\n", "\r\n") if "\r\n" in before else after
    lines = unified_diff(_lines(before), _lines(after), f"a/{page.path}", f"b/{page.path}")
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _sections(deployments: Sequence[Deployment]) -> Iterator[str]:
    """The heading is what says which GPU the commands are for."""
    yield f"\n## Benchmarked deployments on {deployments[0].subject.gpu.upper()}\n"
    yield fences(process for one in deployments for process in one.processes)


def _lines(text: str) -> list[str]:
    """As git counts them; `splitlines` also breaks at form feeds and the like."""
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])
