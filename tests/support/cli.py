"""Running the command in this process."""

import json
from dataclasses import dataclass

from reviewbot.cli.main import main


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(capsys, *args):
    code = main([str(arg) for arg in args])
    return Ran(code, *capsys.readouterr())
