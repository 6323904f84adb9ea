"""CODEOWNERS, matched as GitHub matches it."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from reviewbot.errors import BrokenFile, Unreadable
from reviewbot.evidence.tree import Tree
from reviewbot.location import Location
from reviewbot.text import decode_saved

# Where GitHub looks, in order, and the size from which it ignores the file.
PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
MAX_CODEOWNERS_BYTES = 3_000_000

_WORD = re.compile(r"(?:\\.|\S)+")
_OWNER = re.compile(r"@[\w-]+(?:/[\w.-]+)?|[^@\s]+@[\w-]+(?:\.[\w-]+)+")
_UNSUPPORTED = re.compile(r"\A!|\A\\#|(?<!\\)[\[\]]|\*\*\*")


@dataclass(frozen=True)
class OwnerRule:
    pattern: str
    # Lower-cased, without the leading `@`: `login`, `org/team` or an email address.
    owners: tuple[str, ...]
    where: Location
    # The pattern from the repository's root: a glob for each folder level, or `**`.
    levels: tuple[str, ...]

    @property
    def is_default(self) -> bool:
        return self.pattern in ("*", "**", "/**", "**/*")

    def matches(self, path: str) -> bool:
        names = path.split("/")
        # How many of the names the levels so far may have used up.
        used = {0}
        for level in self.levels:
            if level == "**":
                used = set(range(min(used), len(names) + 1))
            else:
                used = {n + 1 for n in used if n < len(names) and fnmatchcase(names[n], level)}
            if not used:
                return False
        return len(names) in used


@dataclass(frozen=True)
class CodeOwners:
    path: str
    rules: tuple[OwnerRule, ...]
    # Lines that GitHub skips.
    invalid: tuple[Location, ...] = ()

    @property
    def everyone(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(owner for rule in self.rules for owner in rule.owners))

    def rule_for(self, path: str) -> OwnerRule | None:
        return next((rule for rule in reversed(self.rules) if rule.matches(path)), None)


def is_team(owner: str) -> bool:
    return "/" in owner and "@" not in owner


def is_login(owner: str) -> bool:
    return "/" not in owner and "@" not in owner


def read_codeowners(tree: Tree) -> CodeOwners:
    """The tree's CODEOWNERS. Raises `Unreadable` if it is absent or names nobody."""
    path = next(filter(tree.is_file, PLACES), None)
    if path is None:
        raise Unreadable(f"the target branch has no `{PLACES[0]}`")
    content = tree.read(path) or b""
    if len(content) >= MAX_CODEOWNERS_BYTES:
        raise BrokenFile("GitHub ignores a CODEOWNERS file past the limit of 3 MB", Location(path))
    found = parse_codeowners(decode_saved(content), path)
    if not found.everyone:
        raise BrokenFile("no valid line names an owner", Location(path))
    return found


def parse_codeowners(text: str, path: str = PLACES[0]) -> CodeOwners:
    rules, invalid = [], []
    for number, line in enumerate(text.split("\n"), 1):
        words = _WORD.findall(line)
        if not words or words[0].startswith("#"):
            continue
        pattern, where = words[0], Location(path, number)
        owners = " ".join(words[1:]).partition("#")[0].lower().split()
        if _UNSUPPORTED.search(pattern) or not all(map(_OWNER.fullmatch, owners)):
            invalid.append(where)
        else:
            names = tuple(owner.removeprefix("@") for owner in owners)
            rules.append(OwnerRule(pattern, names, where, _levels(pattern)))
    return CodeOwners(path, tuple(rules), tuple(invalid))


def _levels(pattern: str) -> tuple[str, ...]:
    glob = re.sub(r"\\(.)", lambda m: f"[{m[1]}]" if m[1] in "*?[" else m[1], pattern)
    levels = glob.strip("/").split("/")
    if "/" not in glob.rstrip("/"):
        levels.insert(0, "**")
    if glob.endswith("/"):
        return (*levels, "*", "**")
    if levels[-1] == "**":
        return (*levels, "*")
    # A folder covers all below it, but `docs/*` stops at its direct children.
    return tuple(levels) if levels[-1] == "*" else (*levels, "**")
