"""`reviewbot replay`: judge saved evidence again."""

from pathlib import Path

import click

from reviewbot.cli import options, output
from reviewbot.cli.verify import conclude
from reviewbot.evidence.bundle import read_bundle
from reviewbot.gate.record import is_as_saved, replayed


@click.command("replay")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--offline", is_flag=True, expose_value=False, help="A replay always is.")
@options.verdict_format
def command(file: Path, format_name: str) -> None:
    """Judge the evidence in FILE, which `verify --save` or the gate wrote, without any network."""
    bundle = read_bundle(file)
    ruling = replayed(bundle)
    if not is_as_saved(ruling, bundle):
        output.say(
            f"This verdict differs from the one that reviewbot {bundle.release} saved, "
            f"which was `{bundle.verdict.get('verdict')}`."
        )
    conclude(ruling, format_name)
