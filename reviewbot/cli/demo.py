"""`reviewbot demo`."""

import shlex
import tempfile
from contextlib import chdir
from pathlib import Path

import click

from reviewbot.cli import check
from reviewbot.demo.example import NUMBER, SIGNER, build_example
from reviewbot.errors import InputError
from reviewbot.report.terminal import wrapped

_COMMON = (
    f"--repo repo --base main --pr {NUMBER} --signer {SIGNER} --as-of 2026-11-10 --offline "
    "--source vllm-project/recipes=cookbook"
)
_ACTS = (
    (
        "1. A vendor turns on speculative decoding, and a CODEOWNER ticks every box.",
        "--head rejected --signoff signoff.md",
    ),
    (
        "2. A waiver would cover the patch, but only a maintainer can accept it.",
        "--head waived --signoff signoff-waived.md --only engine-patches",
    ),
    (
        "3. The vendor moves to the upstream image, and drops the patch and the FP8 cache.",
        "--head corrected --signoff signoff.md",
    ),
)


@click.command("demo")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Build the example in this new folder and leave it there, to try other commands on.",
)
def command(keep: Path | None) -> None:
    """Judge a small example offline: a rejected pull request, and then its correction."""
    if keep and keep.exists() and any(keep.iterdir()):
        raise InputError(f"{keep} is not empty")
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or Path(temporary)
        build_example(folder)
        with chdir(folder):
            for story, arguments in _ACTS:
                _play(story, f"{arguments} {_COMMON}")


def _play(story: str, arguments: str) -> None:
    click.secho(f"{story}\n", bold=True, fg="cyan")
    click.secho(" \\\n".join(wrapped(f"reviewbot check {arguments}", "$ ")) + "\n", dim=True)
    check.command.main(shlex.split(arguments), standalone_mode=False)
    click.echo()
