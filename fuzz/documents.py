"""Fuzz the changelog and its merge, MODELS.md, the golden curves and the policy."""

from contextlib import suppress

from fuzz.mutation import ROOT, edited_files, fuzz, instrument, judged, words_in

instrument("reviewbot.benchmarks", "reviewbot.policy.written", "reviewbot_checks.consistency")

from reviewbot.benchmarks.changelog_merge import merged_changelog
from reviewbot.errors import InputError
from reviewbot.policy.load import load_policy, shipped_policy
from tests.support.projects import CURVE, CURVES, DRAFTING, aggregated, curve, project
from tests.support.repo import CHANGELOG, CONFIG, PROJECT, facts_of, submitting, tree_of

MODELS = """\
## Accuracy-sensitive optimization policy

**Monday, August 3, 2026** is the last day for what is listed below.

| Model | Deprecated | Agreed draft |
|---|---|---|
| Old-2.5/2.6 (`old2.5`) | All fp8 recipes | EAGLE3 `example/Draft` and/or native MTP |

Demo (`demo`) is deprecated after 1 Dec 2026.

| Scenario | Status |
|---|---|
| Single-turn 1k1k | Deprecated since 2026-07-17 ([#1](https://example.invalid/1)) |

| Model | Prefix | Date added | Active scenarios | Deprecated scenarios |
|---|---|---|---|---|
| Demo | `demo` | 2026-11-05 | Agentic coding (MTP only; native MTP), limited to fp8/fp4 | |
| Old-2.5/2.6 | `old2.5` | 2026-01-05 | None (retired 2026-06-01) | Single-turn 8k1k [^1] |
"""
IDENTITIES = """\
demo_mtp:
  select: {model_prefixes: [demo], method: mtp}
  collection: {engine: vllm, verify: {value: standard, source: documented}}
other:
  select: {model_prefixes: [demo], method: mtp, draft_sample: probabilistic}
"""
BASE = project(
    aggregated(DRAFTING),
    row={"spec-decoding": "mtp"},
    files={"docs/MODELS.md": MODELS, f"{CURVES}/identities.yaml": IDENTITIES},
)
ENTRIES = {
    CHANGELOG: submitting(PROJECT, append_only=True)[CHANGELOG],
    "perf-changelog/42.yaml": f"config-keys: [{CONFIG}]\ndescription: [Bump to v1.0.0 on TP8]\n",
}
POLICIES = {
    f".github/{path.name}": path.read_text("utf-8")
    for path in ROOT.glob("policies/inferencex/*.yaml")
}
SEEDS = ENTRIES | POLICIES | {CURVE: curve()}
SEEDS |= {path: BASE[path] for path in ("docs/MODELS.md", f"{CURVES}/identities.yaml")}
WORDS = words_in(
    "reviewbot/benchmarks/[cg]*.py", "reviewbot/benchmarks/models/*.py", "checks/consistency/ch*.py"
)
WORDS += ["extends", "version", *shipped_policy().consistency.changelog.keys]
CHECKS = ("deprecated-models", "golden-al", "append-only", "draft-precision", "consistency")
ALL_CHECKS = [name for name in shipped_policy().checks if name != "recipe-match"]


def one_input(data: bytes) -> None:
    edited = edited_files(data)
    head = submitting(BASE) | edited
    old, ours, theirs = (files[CHANGELOG].encode() for files in (BASE, head, submitting(BASE, "b")))
    merged_changelog(old, ours, theirs)
    merged_changelog(ours, old, theirs)
    # Rules are read from the target branch, so every other input is merged already.
    base = BASE if len(data) % 2 else BASE | {p: t for p, t in edited.items() if p not in ENTRIES}
    with suppress(InputError):
        chosen = next((path for path in edited if path in POLICIES), None)
        read = tree_of(edited).read
        policy = load_policy(chosen, read, read)
        judged(facts_of(base, head, policy=policy), ALL_CHECKS if chosen else CHECKS)


if __name__ == "__main__":
    fuzz(one_input, SEEDS, WORDS)
