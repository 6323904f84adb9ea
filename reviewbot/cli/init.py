"""`reviewbot init`: write the gate's workflows and a starter policy, or update the workflows."""

import json
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import click

from reviewbot.errors import BrokenFile, InputError, ReviewbotError
from reviewbot.evidence.blobs import blob_id_of
from reviewbot.evidence.git import GitRepository, git
from reviewbot.evidence.worktree import default_branch
from reviewbot.gate.status import CONTEXT
from reviewbot.location import Location
from reviewbot.maintenance.workflows import (
    FOLDER,
    NAMES,
    PLACEHOLDER,
    actions_in,
    is_pinned,
    template,
    workflows,
)
from reviewbot.policy.load import REPOSITORY_POLICY, load_policy, read_file
from reviewbot.text import decode_saved

_ACTION = re.compile(r"\w[\w.-]*(/[\w.-]+)+@[\w./+-]+", re.ASCII)
_RAW_FILES = "https://raw.githubusercontent.com"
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
@click.option("--force", is_flag=True, help="Overwrite a workflow that is not reviewbot's.")
def command(repo: Path, action: str | None, force: bool) -> None:
    """Write the gate's workflows, and a starter policy that puts the gate on trial.

    Run again, it updates the workflows and their pin. It never overwrites a policy.
    """
    root = _top_folder(repo.resolve())

    def read(path: str) -> bytes | None:
        return read_file(str(root / path))

    installed = actions_in(decode_saved(read(f"{FOLDER}/{NAMES[0]}") or b""))
    action = action or _installed_from() or next(iter(installed), PLACEHOLDER)
    if not _ACTION.fullmatch(action):
        raise InputError(f"`--action` takes OWNER/REPO@COMMIT, not `{action}`")
    try:
        texts = workflows(read, load_policy(None, read).runs, action, _default_branch(root))
    except BrokenFile as error:
        raise InputError(error.reason, error.where) from None
    for path, text in texts.items():
        click.echo(_update(root, path, text, action, force))
    click.echo(_start_policy(root, action, is_upgrade=bool(installed)))
    _advise(action, is_trial=load_policy(None, read).gate.mode == "trial")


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


def _default_branch(root: Path) -> str:
    with suppress(ReviewbotError):
        return default_branch(GitRepository(root)).removeprefix("upstream/").removeprefix("origin/")
    return "main"


def _update(root: Path, path: str, text: str, action: str, force: bool) -> str:
    present = read_file(str(root / path))
    if present is None:
        _write(root, path, text)
        return f"wrote     {path}"
    old = decode_saved(present)
    if old == text:
        return f"unchanged {path}"
    if "reviewbot" not in old and not force:
        return f"kept      {path} (it is not reviewbot's; --force overwrites it)"
    for earlier in actions_in(old):
        old = old.replace(earlier, action)
    remark = "" if old == text else " (carry over any edits of your own from `git diff`)"
    if remark and not _is_in_git(root, present):
        _write(root, f"{path}.orig", decode_saved(present))
        remark = f" (git did not have the earlier text, so it is in {Path(path).name}.orig)"
    _write(root, path, text)
    return f"updated   {path}{remark}"


def _start_policy(root: Path, action: str, is_upgrade: bool) -> str:
    home, _, commit = action.partition("@")
    owner, name, *folders = home.split("/")
    schema = "/".join([_RAW_FILES, owner, name, commit, *folders, "policies/policy.schema.json"])
    if (present := read_file(str(root / REPOSITORY_POLICY))) is not None:
        is_behind = _RAW_FILES.encode() in present and schema.encode() not in present
        return f"kept      {REPOSITORY_POLICY}" + f" (its schema is now {schema})" * is_behind
    starter = template("policy.yaml").replace("SCHEMA", schema)
    # A gate that has been enforcing without a policy goes on doing so.
    if is_upgrade:
        starter = re.sub("mode: trial.*", "mode: enforce", starter)
    _write(root, REPOSITORY_POLICY, starter)
    return f"wrote     {REPOSITORY_POLICY}"


def _is_in_git(root: Path, content: bytes) -> bool:
    with suppress(ReviewbotError):
        git("-C", str(root), "cat-file", "-e", blob_id_of(content))
        return True
    return False


def _write(root: Path, path: str, text: str) -> None:
    try:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Location(path)) from None


def _advise(action: str, is_trial: bool) -> None:
    steps = ["Merge these files into the default branch."]
    if action == PLACEHOLDER:
        again = "Run `reviewbot init --action OWNER/reviewbot@COMMIT` with your copy of reviewbot."
        steps.insert(0, f"{again} The workflows cannot run until then.")
    elif not is_pinned(action):
        steps.insert(
            0, f"Pin {action} to a full commit id: it gets a write token, and tags can move."
        )
    if is_trial:
        click.echo(
            f"\nThe gate is in trial mode: its status, `{CONTEXT} (trial)`, always succeeds."
        )
        steps.append("After some sign-offs, run `reviewbot compare`.")
        steps.append(f"Set `gate.mode` to `enforce`, and then require the status `{CONTEXT}`.")
    else:
        click.echo(f"\nThe gate enforces: its status, `{CONTEXT}`, can stop a merge.")
    click.echo("\nLeft to do:")
    for number, step in enumerate(steps, 1):
        click.echo(f"{number}. {step}")
