"""Git's own merge of two commits, which leaves nothing behind in the clone."""

from pathlib import Path
from tempfile import TemporaryDirectory

from reviewbot.errors import InputError
from reviewbot.evidence.git import GitError, GitRepository, git
from reviewbot.evidence.tree import DIRTY, SUBMODULE, Merge, Tree, changed_paths

_NOBODY = {
    f"GIT_{role}_{part}": "reviewbot"
    for role in ("AUTHOR", "COMMITTER")
    for part in ("NAME", "EMAIL")
}


def trial_merge(repository: GitRepository, target: Tree, head: Tree) -> Merge:
    with TemporaryDirectory(prefix="reviewbot-") as folder:
        scratch = _scratch(repository, Path(folder))
        commit = _committed(scratch, head) if head.commit.endswith(DIRTY) else head.commit
        try:
            printed = git(
                *("-C", folder, "-c", "core.attributesFile=", "merge-tree", "--write-tree"),
                *("-z", "--name-only", "--no-messages", target.commit, commit),
                env=scratch.env,
                may_object=True,
            )
        except GitError as error:
            if "--write-tree" in error.reason or "merge-tree <" in error.reason:
                raise InputError("merging needs git 2.38 or later") from None
            raise
        tree, *conflicts = printed.decode(errors="backslashreplace").split("\0")[:-1]
        merged = scratch.tree(tree)
        entries = {path: merged.entries.get(path) for path in changed_paths(target, merged)}
        known = {entry.id for side in (target, head) for entry in side.entries.values()}
        new = {entry.id for entry in entries.values() if entry and entry.mode != SUBMODULE} - known
        contents = {blob: scratch.read(blob) for blob in sorted(new)}
    texts = {blob: it.decode("latin-1") for blob, it in contents.items() if it is not None}
    return Merge(entries, texts, tuple(conflicts))


def _scratch(repository: GitRepository, folder: Path) -> GitRepository:
    """The same clone, writing to `folder`. With no checkout, no file can choose a merge driver."""
    home, objects = (
        repository.run("rev-parse", "--path-format=absolute", *asked)
        for asked in (["--git-dir"], ["--git-path", "objects"])
    )
    (folder / "objects/info").mkdir(parents=True)
    (folder / "objects/info/alternates").write_text(objects, encoding="utf-8")
    places = {
        "GIT_DIR": home,
        "GIT_OBJECT_DIRECTORY": str(folder / "objects"),
        "GIT_INDEX_FILE": str(folder / "index"),
    }
    checkout = {} if repository.is_bare else {"GIT_WORK_TREE": str(folder)}
    return GitRepository(folder, {**(repository.env or {}), **_NOBODY, **places, **checkout})


def _committed(scratch: GitRepository, edited: Tree) -> str:
    parent = scratch.tree(edited.commit.removesuffix(DIRTY))
    blobs, records = [], []
    for path in changed_paths(parent, edited):
        mode, blob = edited.entries.get(path) or ("0", parent.entries[path].id)
        records.append(f"{mode} {blob}\t{path}\0")
        if mode not in ("0", SUBMODULE) and (content := edited.blobs.read(blob)) is not None:
            blobs.append(b"blob\ndata %d\n%b\n" % (len(content), content))
    # An index of our own has no use for the user's hooks and helpers.
    quiet = ("-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.hooksPath=/")
    scratch.run("fast-import", "--quiet", stdin=b"".join(blobs))
    scratch.run(*quiet, "read-tree", parent.commit)
    scratch.run(*quiet, "update-index", "-z", "--index-info", stdin="".join(records).encode())
    tree = scratch.run(*quiet, "write-tree", "--missing-ok")
    parents = (word for each in scratch.forebears(edited.commit) for word in ("-p", each))
    return scratch.run("commit-tree", "--no-gpg-sign", *parents, "-m", "Edits", tree)
