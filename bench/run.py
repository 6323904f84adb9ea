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
PARTS = ("help", "cookbook", "check", "audit", "scale")
REVIEWBOT = str(Path(sys.executable).with_name("reviewbot"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Bench:
    repository: GitRepository
    project: Project
    sources: Sequence[str]
    repeats: int
    folder: Path

    def yardstick(self) -> float:
        """Taken between the runs that it is compared with, since a machine's speed drifts."""
        project = self.project
        paths = [*project.masters, project.path(project.policy.layout.changelog)]
        texts = [project.tree.text(path) or "" for path in paths]
        started = time.perf_counter()
        for text in texts:
            yaml.safe_load(text)
        return time.perf_counter() - started

    def empty_cache(self) -> None:
        os.environ["REVIEWBOT_CACHE"] = tempfile.mkdtemp(dir=self.folder)

    @property
    def without_recipe_match(self) -> tuple[str, str]:
        return "--only", ",".join(self.project.policy.checks.keys() - {"recipe-match"})

    def check(self, merge: Merge, *options: str) -> Cost:
        change = ("--base", merge.parent, "--head", merge.commit, "--pr", str(merge.number))
        clone = self.repository.folder
        return measured("check", "--repo", clone, *change, "--offline", *self.sources, *options)

    def audit(self, clone: str, commit: str) -> Cost:
        options = ("--offline", *self.without_recipe_match)
        return measured("audit", "--repo", clone, "--ref", commit, *options)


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


def show(name: str, cost: Cost, units: Sequence[float] = ()) -> None:
    line = f"{name:46}{cost.seconds:7.2f} s {cost.megabytes:5.0f} MB"
    if units:
        unit = statistics.median(units)
        line += f" {cost.seconds / unit:6.2f} Y, with Y = {unit:.2f} s"
        line += f" ({min(units):.2f} to {max(units):.2f})"
    click.echo(line)


def time_cookbook(bench: Bench) -> None:
    history = merges(bench.repository, bench.project.tree.commit)
    merge = next(merge for merge in history if merge.number == SLOWEST_PAGE_PULL_REQUEST)
    bench.empty_cache()
    show("check on the slowest page, empty cache", bench.check(merge))
    pairs = [
        (bench.check(merge), bench.check(merge, *bench.without_recipe_match))
        for _ in range(3 * bench.repeats)
    ]
    show("  again", typical([whole for whole, _ in pairs]))
    show("  again without recipe-match", typical([rest for _, rest in pairs]))


def time_checks(bench: Bench) -> None:
    """In order, as a reviewer would meet them."""
    bench.empty_cache()
    costs, units = [], []
    for merge in merges(bench.repository, bench.project.tree.commit)[-PULL_REQUESTS:]:
        costs.append(bench.check(merge))
        units.append(bench.yardstick())
    show(f"check of {len(costs)} pull requests, median", typical(costs), units)
    show("  the slowest", max(costs, key=lambda cost: cost.seconds), units)


def time_audit(bench: Bench, name: str, clone: str, commit: str) -> Cost:
    before = bench.yardstick()
    cost = bench.audit(clone, commit)
    show(name, cost, [before, bench.yardstick()])
    return cost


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


def time_scale(bench: Bench, once: Cost) -> None:
    large = bench.folder / "large.git"
    commit = enlarged(bench.repository, bench.project, large)
    tenfold = time_audit(bench, f"audit of {COPIES} times the configs", str(large), commit)
    click.echo(f"That is {tenfold.seconds / once.seconds:.1f} times the time.")


@click.command()
@click.argument("clone", type=click.Path(exists=True, file_okay=False))
@click.option("--source", "given", multiple=True, help="Passed on to `check`.")
@click.option("--repeats", default=3, show_default=True)
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
def main(clone: str, given: tuple[str, ...], repeats: int, parts: tuple[str, ...]) -> None:
    repository = GitRepository(clone)
    project = find_project(repository.tree(repository.resolve(REFERENCE)), shipped_policy())
    # An installed reviewbot has its bytecode; an editable one must be allowed to write it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        sources = [f"--source={source}" for source in given]
        bench = Bench(repository, project, sources, repeats, Path(folder))
        if "help" in parts:
            show("--help", typical([measured("--help") for _ in range(5 * repeats)]))
        if "cookbook" in parts:
            time_cookbook(bench)
        if "check" in parts:
            time_checks(bench)
        if "audit" in parts or "scale" in parts:
            once = time_audit(bench, "audit without recipe-match", clone, REFERENCE)
            if "scale" in parts:
                time_scale(bench, once)


if __name__ == "__main__":
    main()
