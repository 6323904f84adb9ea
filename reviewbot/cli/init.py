"""`reviewbot init`: write the gate's workflows and a starter policy."""

import json
import re
from importlib import metadata, resources
from pathlib import Path

import click

from reviewbot.errors import BrokenFile, InputError
from reviewbot.location import Location
from reviewbot.policy.load import REPOSITORY_POLICY, load_policy, read_file
from reviewbot.text import decode_saved
from reviewbot.yamlfile import parse_yaml

# No repository has such a commit, so a workflow that still holds this runs nobody's code.
PLACEHOLDER = "OWNER/reviewbot@" + "0" * 40

_TEMPLATES = {
    ".github/workflows/reviewbot.yml": "reviewbot.yml",
    ".github/workflows/reviewbot-relay.yml": "reviewbot-relay.yml",
    ".github/workflows/reviewbot-nightly.yml": "reviewbot-nightly.yml",
    REPOSITORY_POLICY: "policy.yaml",
}
_ACTION = re.compile(r"\w[\w.-]*(/[\w.-]+)+@[\w./+-]+", re.ASCII)
_PINNED = re.compile(r".*@[0-9a-f]{40}")
_GITHUB_URL = re.compile(r"\w+://(?:[^/@]+@)?github\.com/([^/]+/[^/]+?)(?:\.git)?/?")


@click.command("init")
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="The repository to set up. [default: the one you are in]",
)
@click.option(
    "--action",
    metavar="OWNER/REPO@COMMIT",
    help="Where on GitHub reviewbot is kept. [default: where pip installed it from]",
)
@click.option("--force", is_flag=True, help="Overwrite files that exist, the policy too.")
def command(repo: Path, action: str | None, force: bool) -> None:
    """Write the gate's workflows and a starter policy."""
    action = action or _installed_from() or PLACEHOLDER
    if not _ACTION.fullmatch(action):
        raise InputError(f"`--action` takes OWNER/REPO@COMMIT, not `{action}`")
    root = _top_folder(repo.resolve())
    fillings = {PLACEHOLDER: action} | _sweep_names(root)
    for path, template in _TEMPLATES.items():
        text = (resources.files("reviewbot") / "templates" / template).read_text(encoding="utf-8")
        for blank, filling in fillings.items():
            text = text.replace(blank, filling)
        click.echo(_write(root, path, text.encode(), force))
    click.echo("\nLeft to do:")
    for number, step in enumerate(_next_steps(root, action), 1):
        click.echo(f"{number}. {step}")


def _installed_from() -> str | None:
    """The repository and commit that pip recorded, after `pip install git+<a GitHub URL>`."""
    try:
        record = json.loads(metadata.distribution("reviewbot").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    home = _GITHUB_URL.fullmatch(record.get("url", ""))
    commit = record.get("vcs_info", {}).get("commit_id")
    return f"{home[1]}@{commit}" if home and commit else None


def _top_folder(folder: Path) -> Path:
    """GitHub reads workflows only at the top of a repository."""
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), folder)


def _sweep_names(root: Path) -> dict[str, str]:
    """This repository's names for the template's two sweeps: `workflow_run` goes by name."""
    runs = load_policy(None, lambda path: read_file(str(root / path))).runs
    names = {}
    for usual, workflow in (("Run Sweep", runs.sweep), ("End-to-End Tests", runs.fork_sweep)):
        if (content := read_file(str(root / workflow.path))) is None:
            continue
        try:
            data = parse_yaml(decode_saved(content), workflow.path).data
        except BrokenFile as error:
            raise InputError(error.reason, error.where) from None
        name = data.get("name") if isinstance(data, dict) else None
        names[json.dumps(usual)] = json.dumps(str(name or workflow.path), ensure_ascii=False)
    return names


def _write(root: Path, path: str, content: bytes, force: bool) -> str:
    file = root / path
    present = read_file(str(file))
    if present == content:
        return f"unchanged {path}"
    if present is not None and not force:
        return f"kept      {path} (it differs; --force overwrites it)"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Location(path)) from None
    return f"wrote     {path}"


def _next_steps(root: Path, action: str) -> list[str]:
    steps = []
    blank = [path for path in _TEMPLATES if PLACEHOLDER.encode() in (root / path).read_bytes()]
    if blank:
        steps.append(
            f"In {' and '.join(blank)}, replace {PLACEHOLDER} with the GitHub repository and the "
            "commit of your copy of reviewbot. The workflows cannot run until then."
        )
    elif not _PINNED.fullmatch(action):
        steps.append(f"Pin {action} to a full commit id: it gets a write token, and tags can move.")
    return [
        *steps,
        "Merge these files into the default branch.",
        "Watch the gate's commit status for a week, then make it a required check.",
    ]
