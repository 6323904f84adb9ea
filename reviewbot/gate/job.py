"""What a run shows on its own page in Actions: annotations and a summary."""

from collections.abc import Iterator

from reviewbot.engine.finding import Status
from reviewbot.escape import code, link, markdown, printable, without_commands
from reviewbot.evidence.github.port import Pull
from reviewbot.gate.comments import as_told, comment_of
from reviewbot.gate.ruling import Ruling
from reviewbot.text import shortened

# GitHub shows this many errors for a step, and as many warnings.
MAX_ANNOTATIONS = 10
MAX_ANNOTATION_CHARACTERS = 2_000

_DATA = str.maketrans({"%": "%25"})
_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def annotations(ruling: Ruling) -> list[str]:
    """Workflow commands, one for each finding that needs attention."""
    found = list(dict.fromkeys(_annotations(ruling)))
    return [
        line
        for level in ("::error ", "::warning ")
        for line in [line for line in found if line.startswith(level)][:MAX_ANNOTATIONS]
    ]


def _annotations(ruling: Ruling) -> Iterator[str]:
    for result in as_told(ruling, ruling.verdict)[0].results:
        for finding in result.findings:
            if not finding.status.is_problem:
                continue
            level = "error" if result.blocks and finding.status is not Status.WARN else "warning"
            path, line = finding.where or ("", 0)
            fields = {"title": f"Check {result.number} ({result.id})", "file": path, "line": line}
            properties = (f"{k}={_inert(str(v), _PROPERTY)}" for k, v in fields.items() if v)
            message = shortened(f"{finding.message} {finding.fix}", MAX_ANNOTATION_CHARACTERS)
            yield f"::{level} {','.join(properties)}::{_inert(message, _DATA)}"


def _inert(text: str, escapes: dict[int, str]) -> str:
    return without_commands(printable(text)).translate(escapes)


def summary(ruling: Ruling, pull: Pull, is_trial: bool) -> str:
    heading = f"# {link(f'Pull request {pull.number}', pull.url)}: {code(ruling.state)}"
    blocks = [heading, markdown(ruling.description), comment_of(ruling, pull, is_trial)]
    return "\n\n".join(blocks) + "\n\n"
