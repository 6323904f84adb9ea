"""Small repositories of our own, in memory or on disk, and a way to run one check on them."""

from datetime import date
from pathlib import Path

from reviewbot.engine.run import run_checks
from reviewbot.evidence.git import git
from reviewbot.evidence.outside import Outside
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.policy.load import shipped_policy
from reviewbot.testing import MemoryRepository, Symlink, tree_of

TODAY = date(2026, 11, 25)

CONFIG = "demo-fp8-b200-sglang"
MASTER = "configs/nvidia-master.yaml"
RECIPE = "benchmarks/single_node/srt-slurm-recipes/demo/sglang/b200-fp8/agentic.yaml"
CHANGELOG = "perf-changelog.yaml"

# One recipe config with two points, which passes every launch check.
PROJECT = {
    MASTER: f"""\
{CONFIG}:
  image: lmsysorg/sglang:v1.0.0
  model: example/Demo-FP8
  model-prefix: demo
  runner: cluster:b200-lab
  precision: fp8
  framework: sglang
  multinode: false
  srt-recipe-dir: demo/sglang/b200-fp8
  scenarios:
    agentic-coding:
    - search-space:
      - {{tp: 8, kv-offloading: none, conc-list: [4, 8], srt-recipe: agentic.yaml}}
""",
    "configs/runners.yaml": """\
clusters:
  b200-lab: {gpus-per-node: 8, available-cpu-dram-mib: 2_000_000}
""",
    "configs/srt-recipes/agentic.yaml": """\
benchmark:
  type: custom
  command: bash /infmax-workspace/benchmarks/srt_agentic.sh
""",
    RECIPE: """\
base:
  schema: 2
  name: demo
  engine: sglang
  roles:
    agg:
      nodes: 1
      workers: 1
      gpus: 8
      args:
        tensor-parallel-size: 8
        mem-fraction-static: 0.85
      env:
        PYTHONUNBUFFERED: '1'
override_all: {}
""",
    CHANGELOG: f"""\
- config-keys: [{CONFIG}]
  description: [First submission]
  pr-link: https://example.invalid/pull/1
""",
}


def edited(files, path, old, new):
    """`files` with the first `old` in one of them replaced."""
    assert old in files[path], f"{path} does not hold {old!r}"
    return {**files, path: files[path].replace(old, new, 1)}


def submitting(files, config=CONFIG, append_only=False, changelog=CHANGELOG):
    """`files` with a changelog entry that names the config."""
    entry = f"\n- config-keys: [{config}]\n  description: [Refresh]\n  pr-link: XXX\n"
    entry += "  append-only: true\n" if append_only else ""
    return {**files, changelog: files.get(changelog, "") + entry}


def facts_of(base, head, *, target=None, signoff=None, signer="nvidia-owner", **fields):
    """Facts from whole sets of files. Other keywords are fields of `Facts`."""
    base_tree, head_tree = tree_of(base), tree_of(head)
    target_tree = tree_of(target) if target else base_tree
    trees = {tree.commit: tree for tree in (base_tree, head_tree, target_tree)}
    defaults = {
        "policy": shipped_policy(),
        "as_of": TODAY,
        "repository": MemoryRepository(trees, base_tree.commit),
        "outside": Outside(offline=True),
        "number": 42,
    }
    facts = Facts(
        target_tree=target_tree, base_tree=base_tree, head_tree=head_tree, **(defaults | fields)
    )
    if signoff is None:
        return facts
    # As the gate does, so that a shared fact which reads the sign-off fails its tests.
    return facts.signed(SignoffText(signoff, signer), facts.cosigners, facts.template_tree)


def judge(check_id, base, head, **options):
    """The `Result` of one check. Options are those of `facts_of`."""
    return run_checks(facts_of(base, head, **options), [check_id]).results[0]


def told(result):
    """A check's status with its codes, such as `fail: not-owner`."""
    codes = sorted({code.partition("/")[2] for code in result.codes})
    return f"{result.status}: {' '.join(codes)}"


def commit(folder, files, message="Change", when="2026-11-01T12:00:00Z"):
    """Write the files (None deletes one), commit them, and return the commit's id."""
    folder = Path(folder)
    if not (folder / ".git").exists():
        git("init", "-q", "-b", "main", str(folder))
    for path, text in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        if isinstance(text, Symlink):
            file.symlink_to(text)
        elif text is not None:
            file.write_bytes(text.encode() if isinstance(text, str) else text)
    person = {"NAME": "Test", "EMAIL": "test@example.invalid", "DATE": when}
    env = {f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in person.items()}
    git("-C", str(folder), "add", "-A")
    git("-C", str(folder), "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", message, env=env)
    return git("-C", str(folder), "rev-parse", "HEAD").decode().strip()
