"""Inputs that can grow without the repository's points doing so, each as a base and a head."""

from collections.abc import Callable, Mapping

from tests.support.november import SETUP
from tests.support.repo import MASTER, PROJECT, RECIPE, edited, submitting

Files = Mapping[str, str]

_MATRIX = (
    "| Model | Prefix | Date added | Active scenarios | Deprecated scenarios |\n"
    "|---|---|---|---|---|\n"
    "| Demo | `demo` | 2026-06-01 | Agentic coding | |\n"
)


def variants(count: int) -> tuple[Files, Files]:
    numbers = range(1, count + 1)
    blocks = "".join(f"override_c{n}: {{benchmark: {{env: {{CONC: {n}}}}}}}\n" for n in numbers)
    head = edited(PROJECT, RECIPE, "override_all: {}\n", blocks)
    return PROJECT, submitting(edited(head, MASTER, "[4, 8]", str(list(numbers))))


def scripts(count: int) -> tuple[Files, Files]:
    return _rewritten({f"{SETUP}/step-{n}.sh": f"echo {n}\n" for n in range(count)}, "echo more\n")


def tables(count: int) -> tuple[Files, Files]:
    rows = "".join(f"{n},{n * 7},kernel_{n % 13},0.{n:05}\n" for n in range(3_500))
    return _rewritten(
        {f"{SETUP}/tuned-{n}.csv": f"# {n}\n{rows}" for n in range(count)}, "1,2,k,3\n"
    )


def models(count: int) -> tuple[Files, Files]:
    rows = (f"| Model {n} | `m{n}` | 2026-06-01 | Agentic coding | |\n" for n in range(count))
    base = {**PROJECT, "docs/MODELS.md": _MATRIX + "".join(rows)}
    return base, submitting(base)


def _rewritten(files: Files, more: str) -> tuple[Files, Files]:
    changed = {path: text + more for path, text in files.items()}
    return {**PROJECT, **files}, submitting({**PROJECT, **changed})


# With the larger of the two sizes that are timed.
CASES: dict[str, tuple[Callable[[int], tuple[Files, Files]], int]] = {
    "variants in one recipe": (variants, 1_000),
    "changed scripts": (scripts, 3_000),
    "changed CSV files of 100 KB": (tables, 100),
    "rows in MODELS.md": (models, 3_000),
}
