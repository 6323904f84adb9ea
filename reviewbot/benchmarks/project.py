"""The benchmark project inside a tree: where its files are."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from reviewbot.errors import InputError
from reviewbot.evidence.tree import Tree
from reviewbot.patterns import any_of
from reviewbot.policy.model import Policy


@dataclass(frozen=True, eq=False)
class Project:
    tree: Tree
    policy: Policy
    root: str
    config_folder: str
    masters: tuple[str, ...]

    def path(self, relative: str) -> str:
        """The repository path of a path in the policy's notation."""
        return _from_root(self.root, relative)

    def find(self, candidates: Iterable[str]) -> str | None:
        """The repository path of the first candidate that exists, as a file or a folder."""
        paths = map(self.path, candidates)
        return next((p for p in paths if self.tree.is_file(p) or self.tree.is_folder(p)), None)

    def matches(self, path: str, patterns: Iterable[str]) -> bool:
        """Whether a repository path fits a policy pattern, in which `*` crosses folders."""
        return _any_of(self.root, tuple(patterns)).match(path) is not None

    def is_benchmark_file(self, path: str) -> bool:
        """Whether some point is expected to read this path."""
        return self.matches(path, self.policy.layout.benchmark_files) and not self.is_inert(path)

    def is_inert(self, path: str) -> bool:
        """Whether it is a document or a test, which matters only if a launch is seen to read it."""
        layout = self.policy.layout
        return self.matches(path, layout.inert_files) and not self.matches(path, layout.input_files)

    def is_declaration(self, path: str) -> bool:
        """Whether it lists points, or asks for their sweep. No launch needs to read these."""
        layout = self.policy.layout
        changelog = (layout.changelog, f"{layout.changelog_folder}/*")
        return path in self.masters or self.matches(path, changelog)

    def is_recipe(self, path: str) -> bool:
        recipes = self.policy.recipes
        folders = (recipes.single_node_folder, recipes.multi_node_folder)
        return self.matches(path, (f"{folder}/*.y*ml" for folder in folders)) and not self.matches(
            path, [f"{recipes.setup_folder}/*"]
        )

    def is_traced(self, path: str) -> bool:
        """Whether only the rows that name a file are taken to read it. Other uses are held."""
        return self.is_declaration(path) or self.is_recipe(path)

    @property
    def runners_path(self) -> str:
        return f"{self.config_folder}/{self.policy.layout.runners_file}"


def find_project(tree: Tree, policy: Policy) -> Project:
    """Locate the project by its master configs. Without any, nothing can be concluded."""
    layout = policy.layout
    tried: dict[str, None] = {}
    for root in layout.roots:
        for folder in (_from_root(root, name) for name in layout.config_folders):
            masters = tuple(
                path
                for path in tree.under(folder)
                if posixpath.dirname(path) == folder
                and fnmatchcase(posixpath.basename(path), layout.master_pattern)
            )
            if masters and root in tree.folders:
                return Project(tree, policy, root, folder, masters)
            tried[f"{folder}/{layout.master_pattern}"] = None
    raise InputError(
        f"no master config found at {tree.commit[:12]}: looked for {', '.join(tried)}. "
        "If the repository was reshaped, set `layout` in the policy."
    )


def _from_root(root: str, path: str) -> str:
    return path[1:] if path.startswith("/") else posixpath.join(root, path)


@cache
def _any_of(root: str, patterns: tuple[str, ...]) -> re.Pattern[str]:
    return any_of(_from_root(root, pattern) for pattern in patterns)
