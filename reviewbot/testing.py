"""Running one check on a small repository in memory, for that check's tests."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import yaml

from reviewbot.engine.run import run_checks
from reviewbot.engine.verdict import Result
from reviewbot.errors import Skipped
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.tree import SYMLINK, Entry, Merge, Tree
from reviewbot.facts.core import Facts
from reviewbot.policy.load import REPOSITORY_POLICY, load_policy

# By path. None leaves the file out.
Files = Mapping[str, str | bytes | None]

CONFIG = "demo-fp8-b200"
RECIPE = "benchmarks/single_node/srt-slurm-recipes/demo/fixed.yaml"


class Symlink(str):
    """As a file's content: a symbolic link to this path."""


def repository(
    engine: str,
    args: Mapping[str, Any] | None = None,
    env: Mapping[str, str] | None = None,
    entry: Mapping[str, Any] | None = None,
) -> Files:
    """One config with one recipe. `entry` replaces keys of its entry in the master config."""
    row = {"tp": 1, "conc-list": [4], "srt-recipe": "fixed.yaml"}
    config = {
        "image": "example/engine:v1.0.0",
        "model": "example/Demo-FP8",
        "model-prefix": "demo",
        "runner": "cluster:b200-lab",
        "precision": "fp8",
        "framework": {"trtllm": "trt"}.get(engine, engine),
        "multinode": False,
        "srt-recipe-dir": "demo",
        "scenarios": {"fixed-seq-len": [{"isl": 8192, "osl": 1024, "search-space": [row]}]},
    }
    role = {"nodes": 1, "workers": 1, "gpus": 1, "args": dict(args or {}), "env": dict(env or {})}
    recipe = {"schema": 2, "engine": engine, "frontend": {"type": engine}, "roles": {"agg": role}}
    client = {"type": "custom", "command": "bash /infmax-workspace/benchmarks/fixed.sh"}
    documents = {
        "configs/nvidia-master.yaml": {CONFIG: config | dict(entry or {})},
        "configs/runners.yaml": {"clusters": {"b200-lab": {"gpus-per-node": 8}}},
        "configs/srt-recipes/fixed-sequence-single.yaml": {"benchmark": client},
        RECIPE: recipe,
    }
    return {path: yaml.safe_dump(data) for path, data in documents.items()}


def run_check(check: str, files: Files, policy: str = "", as_of: date | None = None) -> Result:
    """The result for a pull request that adds every config. `policy` is a policy file's text."""
    files = {**files, REPOSITORY_POLICY: policy}
    target = tree_of(files | {path: "{}" for path in files if path.endswith("-master.yaml")})
    head = tree_of(files)
    history = MemoryRepository({tree.commit: tree for tree in (target, head)}, target.commit)
    chosen, day = load_policy(None, target.read), as_of or date.today()
    facts = Facts(chosen, day, history, target, target, head, Outside(offline=True))
    return run_checks(facts, [check]).results[0]


def tree_of(files: Files, commit: str = "") -> Tree:
    entries, blobs = {}, _Blobs()
    for path, text in files.items():
        if text is not None:
            content = text.encode() if isinstance(text, str) else text
            blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
            entries[path] = Entry(SYMLINK if isinstance(text, Symlink) else "100644", blob)
            blobs[blob] = content
    commit = commit or hashlib.sha1(repr(sorted(entries.items())).encode()).hexdigest()
    return Tree(commit, entries, blobs)


@dataclass(frozen=True)
class MemoryRepository:
    """Trees by commit id. The merge base of any two is `base`."""

    trees: Mapping[str, Tree]
    base: str

    def tree(self, commit: str) -> Tree:
        return self.trees[commit]

    def merge_base(self, one: str, other: str) -> str:
        return self.base

    def merge(self, target: Tree, head: Tree) -> Merge:
        raise Skipped("a repository in memory cannot merge")

    def parents(self, commit: str) -> tuple[str, ...]:
        return ()


class _Blobs(dict[str, bytes]):
    def read(self, blob: str) -> bytes:
        return self[blob]

    def prefetch(self, blobs: Iterable[str]) -> None:
        """All are at hand."""
