"""Building the example as real git repositories."""

import shutil
from pathlib import Path

from reviewbot.evidence.git import git
from reviewbot.signoff.template import own_checklist_page, parse_template
from reviewbot.signoff.waiver import started_waiver

NUMBER = 7
SIGNER = "nvidia-owner"

_FILES = Path(__file__).parent
_WAIVER = f"docs/waiver/{NUMBER}.md"
_SCRIPT = "benchmarks/multi_node/srt-slurm-recipes/configs/faster-scheduler.sh"
_WAIVER_ANSWERS = (
    "The stock scheduler stalls whenever it drafts more than one token.",
    "https://example.com/engine/pull/123",
    "Delete the script once an image ships with that pull request.",
)
# Fixed, so that the commits have the same ids on every machine and under any user's settings.
_PERSON = {"NAME": "Demo", "EMAIL": "demo@example.com", "DATE": "2026-11-10T12:00:00Z"}
_ENVIRONMENT = {
    **{
        f"GIT_{who}_{key}": text for who in ("AUTHOR", "COMMITTER") for key, text in _PERSON.items()
    },
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_CONFIG_NOSYSTEM": "1",
}


def build_example(folder: Path) -> None:
    """Write `cookbook/`, the sign-offs, and `repo/` with a branch for each stage of the change."""
    repo = folder / "repo"
    _commit(_laid("cookbook", folder / "cookbook"), "main")
    (_laid("main", repo) / "docs/PR_REVIEW_CHECKLIST.md").write_text(own_checklist_page(), "utf-8")
    _commit(repo, "main")
    _commit(_laid("rejected", repo), "rejected")
    (repo / _WAIVER).parent.mkdir()
    (repo / _WAIVER).write_text(_finished_waiver(), "utf-8")
    _commit(repo, "waived")
    for path in (_WAIVER, _SCRIPT):
        (repo / path).unlink()
    _commit(_laid("corrected", repo), "corrected")
    (folder / "signoff.md").write_text(_signoff(""), "utf-8")
    (folder / "signoff-waived.md").write_text(_signoff(f"- Waiver: {_WAIVER}"), "utf-8")


def _laid(stage: str, folder: Path) -> Path:
    # Modes are not copied: an installed package's files may be read-only.
    for source in (_FILES / stage).rglob("*"):
        if source.is_file():
            target = folder / source.relative_to(_FILES / stage)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    return folder


def _commit(folder: Path, branch: str) -> None:
    start = ("init", "-q", "-b", branch) if branch == "main" else ("switch", "-qc", branch)
    for args in (start, ("add", "-A"), ("commit", "-qm", branch.capitalize())):
        git("-C", str(folder), *args, env=_ENVIRONMENT)


def _finished_waiver() -> str:
    started = started_waiver(NUMBER, ["heron-fp8-h200-vllm"], [f"`{_SCRIPT}` edits the scheduler"])
    answers = iter(_WAIVER_ANSWERS)
    lines = (next(answers) if line.startswith("TODO:") else line for line in started.split("\n"))
    return "\n".join(lines)


def _signoff(more: str) -> str:
    form = parse_template(own_checklist_page(), None).text.replace("- [ ]", "- [x]")
    details = (_FILES / "details.md").read_text("utf-8") + more
    form = form.replace("insert any additional info here", details.rstrip())
    return form.replace("FILL_IN_GITHUB_USERNAME", SIGNER)
