"""Resolving the conflict that arises because every pull request appends to one changelog."""

import re

_ENTRY_START = re.compile(rb"(?m)^(?=- )")
_LINK = re.compile(rb"(?m)^  pr-link:.*")


def merged_changelog(base: bytes, head: bytes, target: bytes) -> bytes | None:
    """The target branch's entries, then the head's new ones. None if both edited an old one."""
    old, ours, theirs = (_ENTRY_START.split(text) for text in (base, head, target))
    if min(len(ours), len(theirs)) < len(old):
        return None
    for index, (was, now) in enumerate(zip(old, ours, strict=False)):
        kept = theirs[index].rstrip()
        if now.rstrip() not in (was.rstrip(), kept):
            if kept != was.rstrip():
                return None
            theirs[index] = now.rstrip() + theirs[index][len(kept) :]
    present = set(map(_unlinked, theirs[len(old) :]))
    added = b"".join(entry for entry in ours[len(old) :] if _unlinked(entry) not in present)
    merged = b"".join(theirs)
    gap = b"" if merged.endswith(b"\n\n") or not added else b"\n"
    return merged + gap + added


def _unlinked(entry: bytes) -> bytes:
    return _LINK.sub(b"", entry).rstrip()
