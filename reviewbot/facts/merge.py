"""A change as merging it would leave the target branch."""

from dataclasses import replace

from reviewbot.benchmarks.changelog_merge import merged_changelog
from reviewbot.evidence.blobs import blob_id_of
from reviewbot.evidence.tree import Overlay, Tree
from reviewbot.facts.core import Facts


def as_merged(facts: Facts) -> Facts:
    """From the facts of a branch as it was pushed. Where it conflicts, it stays as it is."""
    target, head = facts.target_tree, facts.head_tree
    if facts.base_tree.commit == target.commit:
        return facts
    fork = facts.repository.merge_base(target.commit, head.commit)
    if fork == target.commit:
        return facts
    merged, conflicts = _onto_target(facts, head, fork)
    base = target
    # In a stack, the pull requests beneath are merged first.
    if facts.base_tree.commit != fork:
        fork = facts.repository.merge_base(target.commit, facts.base_tree.commit)
        base, more = _onto_target(facts, facts.base_tree, fork)
        conflicts += more
    if conflicts:
        return facts.changing(conflicts=tuple(dict.fromkeys(conflicts)))
    return facts.changing(base_tree=base, head_tree=merged, pushed_tree=head)


def merged_files(facts: Facts, commit: str) -> Tree:
    """Any commit merged into the target branch, with git's marks where it conflicts."""
    tree = facts.repository.tree(commit)
    fork = facts.repository.merge_base(facts.target_tree.commit, commit)
    return tree if fork == facts.target_tree.commit else _onto_target(facts, tree, fork)[0]


def _onto_target(facts: Facts, head: Tree, fork: str) -> tuple[Tree, list[str]]:
    """The merged files, under the head's id, and the paths that conflict."""
    target = facts.target_tree
    merge = facts.repository.merge(target, head)
    entries = {path: entry for path, entry in {**target.entries, **merge.entries}.items() if entry}
    contents = {blob: text.encode("latin-1") for blob, text in merge.contents.items()}
    conflicts = list(merge.conflicts)
    if conflicts and (path := _changelog(facts, target)) in conflicts:
        sides = (facts.repository.tree(fork), head, target)
        texts = [side.read(_changelog(facts, side)) or b"" for side in sides]
        if path in target.entries and (resolved := merged_changelog(*texts)) is not None:
            entries[path] = target.entries[path]._replace(id=blob_id_of(resolved))
            contents[entries[path].id] = resolved
            conflicts.remove(path)
    return replace(head, entries=entries, blobs=Overlay(contents, head.blobs)), conflicts


def _changelog(facts: Facts, tree: Tree) -> str:
    return facts.snapshot(tree).project.path(facts.policy.layout.changelog)
