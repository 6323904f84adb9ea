"""Times on the recipe layout. docs/performance.md has the method and today's figures."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import yaml

from bench import growth
from bench.gate import gate_cost
from bench.timing import OFFLINE, Cost, measured
from reviewbot.evidence.git import git
from tests.support.repo import commit

POINTS = 2_000
PROJECT = "inferencex-e2e"
# Each makes a change that reaches many points: a file, what it holds, and what replaces that.
SHARED = {
    "a shared block": (
        "configs/srt-recipes/agentic.yaml",
        "benchmark:",
        "environment: {A: b}\nbenchmark:",
    ),
    "a cluster": ("configs/runners.yaml", "MORI_RDMA_TC", "MORI_RDMA_SL"),
}


def built(builder: Path, folder: Path, points: int) -> Path:
    clone = folder / f"points-{points}"
    subprocess.run([sys.executable, builder, clone, str(points)], check=True, capture_output=True)
    return clone


def yardstick(clone: Path) -> float:
    """What plain PyYAML takes for the master files and the changelog, on this machine."""
    paths = [
        *clone.glob(f"{PROJECT}/configs/*-master.yaml"),
        clone / PROJECT / "perf-changelog.yaml",
    ]
    texts = [path.read_text(encoding="utf-8") for path in paths]

    def once() -> float:
        started = time.perf_counter()
        for text in texts:
            yaml.safe_load(text)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(3))


def check(clone: Path, base: str, head: str, repeats: int) -> Cost:
    return measured(
        "check", "--repo", clone, "--base", base, "--head", head, *OFFLINE, repeats=repeats
    )


def audit(clone: Path, repeats: int) -> Cost:
    return measured("audit", "--repo", clone, "--ref", "main", *OFFLINE, repeats=repeats)


def time_commands(clone: Path, folder: Path, repeats: int) -> None:
    unit = yardstick(clone)
    click.echo(
        f"At {POINTS:,} points. PyYAML takes {unit:.2f} s for the master files and changelog."
    )
    click.echo(f"{'':36}{'Seconds':>8}{'x PyYAML':>10}{'Goal':>6}{'MB':>6}")

    def show(name: str, seconds: float, goal: float, cost: Cost) -> None:
        click.echo(f"{name:36}{seconds:8.2f}{seconds / unit:10.2f}{goal:6.2f}{cost.megabytes:6.0f}")

    plain = check(clone, "main", "pr", 3 * repeats)
    show("check of one config", plain.seconds, 0.15, plain)
    whole = audit(clone, repeats)
    show("audit", whole.seconds, 1, whole)
    for name, (path, old, new) in SHARED.items():
        git("-C", str(clone), "switch", "-q", "--detach", "main")
        text = (clone / PROJECT / path).read_text(encoding="utf-8")
        head = commit(clone, {f"{PROJECT}/{path}": text.replace(old, new, 1)})
        cost = check(clone, "main", head, repeats)
        show(f"check of a change to {name}", cost.seconds, 1.5, cost)
    cost = gate_cost(clone, folder, repeats)
    show("gate, processor time", cost.processor_seconds, plain.seconds / unit + 0.3, cost)


def time_growth(builder: Path, clone: Path, folder: Path) -> None:
    click.echo(f"{'Ten times the input':44}{'A tenth':>9}{'Whole':>9}{'Ratio':>7}{'MB':>6}")

    def show(name: str, small: Cost, large: Cost) -> None:
        times = f"{small.seconds:7.2f} s{large.seconds:7.2f} s{large.seconds / small.seconds:7.1f}"
        click.echo(f"{name:44}{times}{large.megabytes:6.0f}")

    for name, (files, most) in growth.CASES.items():
        costs = []
        for size in (most // 10, most):
            own = folder / f"{files.__name__}-{size}"
            base, head = (commit(own, side) for side in files(size))
            costs.append(check(own, base, head, 1))
        show(f"check, {most:,} {name}", *costs)
    sizes = clone, built(builder, folder, 10 * POINTS)
    show(f"check, {10 * POINTS:,} points", *(check(each, "main", "pr", 1) for each in sizes))
    show(f"audit, {10 * POINTS:,} points", *(audit(each, 1) for each in sizes))


@click.command()
@click.argument("builder", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--repeats", default=3, show_default=True)
@click.option("--part", type=click.Choice(["commands", "growth"]), help="Default: both.")
def main(builder: Path, repeats: int, part: str | None) -> None:
    """BUILDER is the script that makes a repository of N points, with the branches main and pr."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clone = built(builder, folder, POINTS)
        if part != "growth":
            time_commands(clone, folder, repeats)
        if part != "commands":
            time_growth(builder, clone, folder)


if __name__ == "__main__":
    main()
