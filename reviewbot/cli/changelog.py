"""`reviewbot changelog`."""

import re
from pathlib import Path
from typing import Any

import click

from reviewbot.benchmarks.changelog import is_set
from reviewbot.cli import local, options, output
from reviewbot.cli.untracked import name_untracked
from reviewbot.errors import InputError
from reviewbot.escape import without_commands
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.worktree import top_folder
from reviewbot.facts.changelog import only_adds_points
from reviewbot.facts.core import Facts
from reviewbot.facts.scope import new_entries
from reviewbot.location import Location
from reviewbot.report.changelog import Entry, entries_for, entries_text
from reviewbot.text import counted

_PULLS = re.compile(r"(?m)^[ -]*pr-link: *[\"']?(https://[\w./-]+/pull/)")
# What follows from the change. The other keys of an entry are its author's choices.
_DERIVED = ("config-keys", "description", "pr-link", "scenario-type", "retired", "retired-keys")


@click.command("changelog")
@options.together(options.repo, options.base, options.head, options.pr, options.rules)
@click.option("--append-only", is_flag=True, help="Ask for a sweep of only the added points.")
@click.option("--replace", is_flag=True, help="Write the change's entry anew, if it has one.")
@click.option("--print", "only_print", is_flag=True, help="Print it instead of writing the file.")
def command(append_only: bool, replace: bool, only_print: bool, **change: Any) -> None:
    """Write the changelog entry for a change, from what it does to the launches."""
    root = top_folder(GitRepository(change["repo"]))
    if not only_print and (root is None or change["head"]):
        raise InputError("an entry is written only for a working tree: use --print")
    facts = local.local_facts(**change)
    is_own_file = bool(facts.target.find([facts.policy.consistency.changelog.folder_marker]))
    if not (entries := entries_for(facts, is_own_file)):
        output.say("This change needs no entry, so none was written.")
        return
    _complete(entries, facts, is_own_file, append_only)
    text = entries_text(entries, is_own_file)
    if only_print or root is None:
        click.echo(without_commands(text), nl=False)
        return
    if not replace and (earlier := new_entries(facts)):
        reason = "this change has an entry already: use --replace, or --print"
        raise InputError(reason, earlier[0].where)
    name_untracked(facts, change["repo"])
    path = (_write_file if is_own_file else _append)(facts, root.resolve(), text)
    configs = counted(sum(len(entry["config-keys"]) for entry in entries), "config")
    output.say(f"Wrote an entry for {configs} to {path}. It says what changes; add why.")
    if is_own_file and not facts.number:
        output.say("Once the pull request is open, put its number in place of the file's name.")
    if only_adds_points(facts) and not entries[0].get("append-only"):
        output.say("Only points were added. To sweep only those, use --replace --append-only.")


def _complete(entries: list[Entry], facts: Facts, is_own_file: bool, append_only: bool) -> None:
    """Add the link, and keep the choices of the entry that is being replaced."""
    rules, first = facts.policy.consistency.changelog, entries[0]
    if append_only and not only_adds_points(facts):
        raise InputError("--append-only is for a change that only adds points to existing curves")
    for entry in entries if not is_own_file else ():
        entry["pr-link"] = _link(facts)
    for old in () if first.get("retired") else new_entries(facts):
        first |= {
            key: value if isinstance(value := old.written[key], int) else str(value)
            for key in rules.keys
            if key not in _DERIVED and is_set(old.written, key)
        }
    if append_only:
        first["append-only"] = True
        for key in rules.excludes.get("append-only", ()):
            first.pop(key, None)
    elif not only_adds_points(facts):
        first.pop("append-only", None)


def _link(facts: Facts) -> str:
    """The earlier entries name the repository, while a clone's remote may be a fork."""
    earlier = facts.target_tree.text(facts.target.path(facts.policy.layout.changelog)) or ""
    placeholder = facts.policy.consistency.changelog.link_placeholder
    pulls = _PULLS.findall(earlier)
    return f"{pulls[-1]}{facts.number or placeholder}" if pulls else placeholder


def _write_file(facts: Facts, root: Path, text: str) -> str:
    name = facts.number or facts.policy.consistency.changelog.link_placeholder
    path = facts.head.project.path(f"{facts.policy.layout.changelog_folder}/{name}.yaml")
    if facts.target_tree.is_file(path):
        raise InputError("is merged already, and may not change: check --pr", Location(path))
    file = _inside(root, path)
    for entry in new_entries(facts):
        if not entry.has_own_file:
            _append(facts, root, "")
        elif not facts.target_tree.is_file(entry.where.path):
            _inside(root, entry.where.path).unlink(missing_ok=True)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return path


def _append(facts: Facts, root: Path, text: str) -> str:
    """Put `text` in place of whatever the change has added to the list."""
    path = facts.head.project.path(facts.policy.layout.changelog)
    file, repository = _inside(root, path), GitRepository(root)
    head = repository.resolve("HEAD")
    fork = repository.tree(repository.merge_base(facts.target_tree.commit, head))
    merged = (fork.read(path) or b"").splitlines()
    lines = file.read_bytes().splitlines(keepends=True)[: len(merged)] if file.exists() else []
    kept = b"".join(lines)
    if kept.splitlines() != merged:
        reason = "its earlier entries were changed, and it may only grow: restore them first"
        raise InputError(reason, Location(path))
    end = b"\r\n" if lines and lines[0].endswith(b"\r\n") else b"\n"
    gap = (b"" if kept.endswith(b"\n") else end) + end if text and merged and merged[-1] else b""
    file.write_bytes(kept + gap + text.encode().replace(b"\n", end))
    return path


def _inside(root: Path, path: str) -> Path:
    if (root / path).resolve() != root / path:
        raise InputError("a symbolic link leads elsewhere, so nothing was written", Location(path))
    return root / path
