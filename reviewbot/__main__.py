"""`python -m reviewbot`."""

from reviewbot.cli.main import run

run()
