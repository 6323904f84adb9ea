"""Whole-process times and peak memory on a clone of InferenceX. See docs/performance.md."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import yaml

from reviewbot.benchmarks.project import Project, find_project
from reviewbot.evidence.git import GitRepository, git
from reviewbot.evidence.history import Merge, merges
from reviewbot.policy.load import shipped_policy

REFERENCE = "843c6254f"
PULL_REQUESTS = 30
COPIES = 10
# Its recipe is on the cookbook page that takes longest to evaluate.
SLOWEST_PAGE_PULL_REQUEST = 2428
# A run this long is far from the median, and the cache is a small part of it.
NOT_REPEATED_SECONDS = 20
REVIEWBOT = str(Path(sys.executable).with_name("reviewbot"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measured(*args: str) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen([REVIEWBOT, *args], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise click.ClickException(f"no verdict from: reviewbot {' '.join(args)}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def typical(costs: Sequence[Cost]) -> Cost:
    """The median time, and the highest peak of memory."""
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


def yardstick(project: Project, repeats: int) -> float:
    paths = [*project.masters, project.path(project.policy.layout.changelog)]
    texts = [project.tree.text(path) or "" for path in paths]
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        for text in texts:
            yaml.safe_load(text)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def check_cost(clone: str, merge: Merge, options: Sequence[str]) -> Cost:
    change = ("--base", merge.parent, "--head", merge.commit, "--pr", str(merge.number))
    return measured("check", "--repo", clone, *change, "--offline", *options)


def warm_cost(clone: str, merge: Merge, options: Sequence[str]) -> Cost:
    """The second of two runs, so that the cookbook cache is warm."""
    first = check_cost(clone, merge, options)
    return first if first.seconds > NOT_REPEATED_SECONDS else check_cost(clone, merge, options)


def enlarged(repository: GitRepository, project: Project, folder: Path) -> str:
    """A commit in `folder` with every config repeated under new keys."""
    git("init", "-q", "--bare", str(folder))
    objects = repository.run("rev-parse", "--path-format=absolute", "--git-path", "objects")
    (folder / "objects/info/alternates").write_text(objects + "\n")
    person = {"NAME": "bench", "EMAIL": "bench@example.invalid"}
    identity = {f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in person.items()}
    scratch = GitRepository(folder, identity)
    scratch.run("read-tree", project.tree.commit)
    for path in project.masters:
        text = project.tree.text(path) or ""
        copies = (re.sub(r"(?m)^([\w.-]+):", rf"\1-copy{n}:", text) for n in range(1, COPIES))
        content = "\n".join([text, *copies]).encode()
        blob = scratch.run("hash-object", "-w", "--stdin", stdin=content)
        scratch.run("update-index", "--cacheinfo", f"100644,{blob},{path}")
    return scratch.run("commit-tree", scratch.run("write-tree"), "-m", "Repeat every config")


@click.command()
@click.argument("clone", type=click.Path(exists=True, file_okay=False))
@click.option("--source", "given", multiple=True, help="Passed on to `check`.")
@click.option("--repeats", default=3, show_default=True)
def main(clone: str, given: tuple[str, ...], repeats: int) -> None:
    repository, policy = GitRepository(clone), shipped_policy()
    project = find_project(repository.tree(repository.resolve(REFERENCE)), policy)
    unit = yardstick(project, repeats)
    click.echo(f"Y = {unit:.2f} s")

    def show(name: str, cost: Cost) -> None:
        figures = f"{cost.seconds:6.2f} s {cost.seconds / unit:6.2f} Y {cost.megabytes:5.0f} MB"
        click.echo(f"{name:38}{figures}")

    with tempfile.TemporaryDirectory() as folder:
        os.environ["REVIEWBOT_CACHE"] = f"{folder}/cache"
        # An installed reviewbot has its bytecode; an editable one must be allowed to write it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        show("--help", typical([measured("--help") for _ in range(5 * repeats)]))
        sources = [f"--source={source}" for source in given]
        others = ("--only", ",".join(policy.checks.keys() - {"recipe-match"}))
        history = merges(repository, project.tree.commit)
        slow = next(merge for merge in history if merge.number == SLOWEST_PAGE_PULL_REQUEST)
        show("check on the slowest page, cold", check_cost(clone, slow, sources))
        for name, options in (("warm", sources), ("without recipe-match", (*sources, *others))):
            show(f"  {name}", typical([check_cost(clone, slow, options) for _ in range(5)]))
        costs = [warm_cost(clone, merge, sources) for merge in history[-PULL_REQUESTS:]]
        show(f"check, median of {len(costs)} pull requests", typical(costs))
        show("check, the slowest of them", max(costs, key=lambda cost: cost.seconds))
        audit = ("audit", "--offline", *others)
        once = measured(*audit, "--repo", clone, "--ref", REFERENCE)
        show("audit without recipe-match", once)
        large = Path(folder, "large.git")
        tenfold = measured(
            *audit, "--repo", str(large), "--ref", enlarged(repository, project, large)
        )
        show(f"audit of {COPIES} times the configs", tenfold)
        click.echo(f"That is {tenfold.seconds / once.seconds:.1f} times the time.")


if __name__ == "__main__":
    main()
