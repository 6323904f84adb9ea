"""Faults in a sign-off, and in how a launch compares with the recipe that it links."""

from dataclasses import replace

from reviewbot.evidence.github.port import UpstreamPull
from tests.fixes.pull import (
    Case,
    answer,
    arg,
    config,
    drafting,
    edit,
    engine,
    policy,
    sign,
    strict,
    write,
)
from tests.support import cookbook
from tests.support.cookbook import VLLM, VLLM_FILES, VLLM_RECIPE
from tests.support.forms import CLEAN, CODEOWNERS, line_with
from tests.support.repo import commit

ITEM = line_with("passes evals")
NEWER = config("image", "lmsysorg/sglang:v2")
TEAM_OWNS = edit(CODEOWNERS, "@NVIDIA-Owner", "@example/green")
RECIPE_PULL = f"https://github.com/{VLLM}/pull/7"
ROSTER = "owners: {teams: {example/green: [nvidia-owner]}}"


def with_item(line):
    return sign(form=CLEAN.replace(ITEM, line))


def stating(stored):
    return sign(
        f"Draft: the embedded head\nStored precision: {stored}\n"
        f"Default handling: loaded as stored\nEffective precision: {stored}"
    )


def opened_by(login):
    return lambda pull: setattr(pull.github, "pull", replace(pull.github.pull, author=login))


def head_in_fp8(pull):
    pull.fixture("hub").add("example/Demo-FP8", [{"mtp.fc.weight": "F8_E4M3"}])
    pull.is_offline = False


def cookbooks(pull):
    pull.sources = cookbook.publish(pull.fixture("tmp_path"))
    pull.make(engine("vllm"))


def upstream(old, new, path=VLLM_RECIPE):
    """Merged there as pull request 7."""

    def move(pull):
        folder = pull.sources[VLLM].folder
        merge = commit(folder, {path: VLLM_FILES[VLLM_RECIPE].replace(old, new)}, "Document (#7)")
        pull.make(recipe_pull(UpstreamPull("merged", merge, "main", (path,))))

    return move


def recipe_pull(state):
    return answer(f"github pull {VLLM}#7", state, UpstreamPull)


OWNERS = [
    Case(
        "codeowner/not-owner",
        [NEWER, sign(by="amd-owner")],
        "from one of `…`",
        lambda owner: sign(by=owner),
    ),
    Case(
        "codeowner/not-listed",
        sign(by="stranger"),
        "Ask an owner to sign off",
        sign(),
        given=edit(CODEOWNERS, "* @core\n", ""),
    ),
    Case(
        "codeowner/unknown-team",
        [NEWER, sign()],
        "listed under `owners.teams` in the policy",
        policy(ROSTER),
        given=TEAM_OWNS,
    ),
    Case(
        "codeowner/own-work",
        [strict, opened_by("nvidia-owner"), sign()],
        "Ask another owner",
        sign(by="amd-owner"),
    ),
]

FORMS = [
    Case(
        "checklist/no-signoff", sign(form="Looks good."), "reviewbot draft", sign(), actor="signer"
    ),
    Case(
        "checklist/unfinished",
        sign(form=CLEAN.replace("nvidia-owner", "FILL_IN_GITHUB_USERNAME")),
        "Put `…` in its place",
        lambda login: sign(by=login),
        actor="signer",
    ),
    Case(
        "checklist/unfinished",
        sign("Waiver: TODO"),
        "Replace each `TODO`",
        sign("Waiver: none is needed"),
        actor="signer",
    ),
    Case("checklist/missing", with_item(""), "tick it", sign(), actor="signer"),
    Case(
        "checklist/unticked",
        with_item(ITEM.replace("[x]", "[ ]")),
        "ick it",
        sign(),
        actor="signer",
    ),
    Case(
        "checklist/reworded",
        with_item(ITEM.replace("passes evals", "does not pass evals")),
        "wording",
        sign(),
        actor="signer",
    ),
    Case(
        "draft-precision/missing-statement",
        [strict, sign()],
        "Add a line for each",
        stating("BF16"),
        given=drafting,
        actor="signer",
    ),
    Case(
        "draft-precision/wrong-statement",
        [head_in_fp8, stating("BF16")],
        "Correct `Stored precision:`",
        stating("FP8"),
        given=drafting,
        actor="signer",
    ),
]

RECIPES = [
    Case(
        "recipe-match/mismatch",
        arg("moe-backend", "triton"),
        "write `…: …`",
        arg,
        given=cookbooks,
    ),
    Case(
        "recipe-match/mismatch",
        arg("moe-backend", "triton"),
        "`--moe-backend triton` added",
        upstream("[--trust", "[--moe-backend, triton, --trust"),
        given=cookbooks,
    ),
    Case(
        "recipe-match/no-page",
        config("model", "example/Novel"),
        "merged into",
        upstream("Demo-FP8", "Novel", "models/example/Novel.yaml"),
        given=cookbooks,
    ),
    Case(
        "recipe-match/no-command",
        config("runner", "cluster:mi300x-lab"),
        "Get a command for it merged",
        upstream("mi300x: unsupported", "mi300x: verified"),
        given=[cookbooks, write("configs/runners.yaml", "labels: {'cluster:mi300x-lab': [a_0]}")],
    ),
    Case("recipe-match/no-link", sign(), "Link … in", sign, given=cookbooks, actor="signer"),
    Case(
        "recipe-match/unmerged-link",
        [sign(RECIPE_PULL), recipe_pull(UpstreamPull("open", files=(VLLM_RECIPE,)))],
        "merged",
        upstream("[--trust", "[--async-scheduling, --trust"),
        given=cookbooks,
    ),
]

CASES = [*OWNERS, *FORMS, *RECIPES]
