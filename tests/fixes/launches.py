"""Faults in what a point launches."""

import re

from reviewbot.errors import ServiceError
from reviewbot.evidence.registry import Presence
from reviewbot_checks.engine_patches.new_waiver import new_waiver
from tests.fixes.pull import (
    SETUP,
    SPLIT_RECIPE,
    UNKNOWN,
    Case,
    answer,
    arg,
    config,
    copy_config,
    drafting,
    edit,
    engine,
    entry,
    env,
    fixed_length,
    multi_node,
    on_target,
    policy,
    put,
    recipe,
    restore,
    retired_layout,
    row,
    script,
    sign,
    write,
)  # fmt: skip
from tests.support.launches import model_list
from tests.support.patches import EDIT, ENGINE, WAIVER
from tests.support.projects import CURVE, curve, schema_one
from tests.support.repo import CONFIG, MASTER, RECIPE
from tests.support.story import MAIN

MODELS = "MODELS.md"
POLICY = ".github/reviewbot.yaml"
MEMORY_RULE = """\
checks:
  architecture:
    limits: {mem-fraction-static: {at-most: 0.9, effect: takes too much memory}}
"""
COMMIT = "5e" * 20
FOREIGN = config("image", "vendor/sglang-tuned:v1")
NEWER = config("image", "lmsysorg/sglang:v2")
FIRST = MAIN[MASTER].replace(CONFIG, "first").replace("agentic.yaml", "first.yaml")
KIMI = [config("model-prefix", "kimik3.1"), edit(MODELS, "`demo`", "`kimik3.1`")]
NEW_ON_ROCM = [
    config("runner", "mi355x"),
    write(MODELS, model_list("2026-11-04", "Agentic coding")[MODELS]),
]
OVERRIDES = "json-model-override-args"
EVAL_RECIPE = RECIPE.replace("agentic", "eval")
SPLIT_DRAFT = [multi_node, fixed_length, drafting]
DYNAMO_TRT = [
    multi_node,
    engine("trtllm", "dynamo-trt"),
    recipe("engine", {"type": "trtllm", "publish_events_and_metrics": True}),
    recipe("dynamo.version", "0.8.1"),
]
AGREED = write(
    MODELS,
    model_list(active="Single-turn 8k1k (SGLang with EAGLE3 draft `example/Demo-EAGLE3`)")[MODELS],
)
ATOM_DRAFT = [
    engine("atom"), config("image", "rocm/atom:v1"), config("model-prefix", "glm5.2"), fixed_length,
    arg("method", "mtp"), arg("num-speculative-tokens", 3), row("spec-decoding", "mtp"),
]  # fmt: skip

WITH_HOST_MEMORY = write(
    "configs/runners.yaml",
    """\
labels: {'cluster:b200-lab': [b200-lab_0]}
clusters: {b200-lab: {gpus-per-node: 8, available-cpu-dram-mib: 2000000}}
""",
)
WITH_ACCURACY_POLICY = edit(MODELS, "## ", "## Accuracy-sensitive optimization policy\n\n## ")
LOWERED_STATE = arg("mamba-ssm-dtype", "bfloat16")

LAUNCHER = "runners/launch_b200-lab.sh"
CLONING = schema_one("sglang", {}) | {
    "configs/runners.yaml": "labels: {'cluster:b200-lab': [b200-lab_0]}",
    LAUNCHER: """\
git clone https://github.com/NVIDIA/srt-slurm.git srt
cd srt
git checkout v1.0.0
cp -rT "$GITHUB_WORKSPACE/benchmarks/multi_node/srt-slurm-recipes/demo" recipes/demo
srtctl apply -f "$CONFIG_FILE"
""",
}


def registry(tag, reply):
    return answer(f"registry docker.io lmsysorg/sglang {tag}", reply, Presence)


def config_edit(key):
    return script(f"""sed -i 's/"{key}": 8/"{key}": 4/' /model/config.json""")


def quantizing_all_but(*layers):
    return arg(
        "online_quant_config", {"global_quant_config": "ptpc_fp8", "exclude_layer": list(layers)}
    )


def client(flag, program="python3 bench.py"):
    return recipe("benchmark.command", f"{program} {flag}")


def offloading(tier="dram", backend="hicache"):
    return [
        row("kv-offloading", tier),
        row("kv-offload-backend", {"name": backend}),
        put(MASTER, [CONFIG, "scenarios", "*", "*", "dram-utilization"], 0.8),
    ]


def copy_of_recipe(path):
    return lambda pull: pull.make(write(path, pull.files[RECIPE]))


def started_waiver(path):
    """What the command prints, with each blank filled in."""

    def move(pull):
        text = new_waiver(pull.facts())
        blanks = iter(
            ["It stalls on long prompts.", "example/engine#7", "Delete it once that ships."]
        )
        pull.make(write(path, re.sub(r"(?m)^TODO:.*", lambda _: next(blanks), text)))

    return move


IMAGES = [
    Case(
        "upstream-images/foreign-image",
        FOREIGN,
        "Use an image from `…`",
        lambda owner: config("image", f"{owner}sglang:v2"),
    ),
    Case(
        "upstream-images/foreign-image",
        FOREIGN,
        "`…<reason>` to the sign-off's details",
        lambda _: sign("Exception upstream-images: no upstream image has this model"),
        is_held=True,
    ),
    Case(
        "upstream-images/engine-order",
        engine("trtllm", "trt"),
        "Submit one of those first",
        on_target(
            [
                write("configs/amd-master.yaml", FIRST),
                write(RECIPE.replace("agentic", "first"), MAIN[RECIPE]),
            ]
        ),
        given=engine("atom"),
    ),
    Case(
        "consistency/image-name",
        config("image", "/data/images/sglang.sqsh"),
        "Name a public image",
        [NEWER, registry("v2", Presence.FOUND)],
    ),
    Case(
        "consistency/image-missing",
        [NEWER, registry("v2", Presence.MISSING)],
        "Name a public image",
        [edit(MASTER, ":v2", ":v3"), registry("v3", Presence.FOUND)],
    ),
    Case(
        "consistency/image-private",
        [NEWER, registry("v2", Presence.DENIED)],
        "Name a public image",
        registry("v2", Presence.FOUND),
    ),
    Case(
        "consistency/image-unreadable",
        [NEWER, registry("v2", ServiceError("it timed out"))],
        "Try again",
        registry("v2", Presence.FOUND),
    ),
]

MODEL_LIST = [
    Case(
        "deprecated-models/deprecated",
        NEWER,
        "Remove these points. A deleted config needs a changelog entry with `retired: true`",
        [put(MASTER, [CONFIG], None), entry(retired=True)],
        given=[
            copy_config("other", model_prefix="other"),
            write(MODELS, model_list(active="None (retired 2026-06-01)")[MODELS]),
        ],
    ),
    Case(
        "deprecated-models/deprecated",
        NEWER,
        "Turn it on for these points",
        drafting,
        given=edit(MODELS, "8k1k | |", "8k1k | Agentic coding non-MTP |"),
    ),
    Case(
        "deprecated-models/unlisted-scenario",
        NEWER,
        "add the scenario to that row",
        edit(MODELS, "Single-turn", "Agentic coding, Single-turn"),
        given=edit(MODELS, "Agentic coding, ", ""),
    ),
]

ARCHITECTURE = [
    Case(
        "architecture/removes-work",
        arg(OVERRIDES, '{"num_experts_per_tok": 4}'),
        "Remove `--… num_experts_per_tok`",
        lambda flag: arg(flag, "{}"),
    ),
    Case(
        "architecture/removes-work",
        arg(OVERRIDES, '{"index_topk_freq": 4}'),
        "args …`, or use `…`",
        lambda key, value: arg(OVERRIDES, f'{{"{key}": {value}}}'),
    ),
    Case(
        "architecture/edits-config",
        config_edit("num_experts_per_tok"),
        "Serve the config as it ships",
        script(None),
    ),
    Case(
        "architecture/integer-all-reduce",
        NEWER,
        "Set the variable to `…` in every role",
        lambda value: env("ROCM_QUICK_REDUCE_QUANTIZATION", value),
        given=NEW_ON_ROCM,
    ),
    Case(
        "architecture/not-evaluated",
        env("ROCM_QUICK_REDUCE_QUANTIZATION", "INT4"),
        "Use the same settings in both modes",
        copy_of_recipe(EVAL_RECIPE),
        given=[copy_of_recipe(EVAL_RECIPE), row("eval-srt-recipe", "eval.yaml")],
    ),
    Case(
        "architecture/unknown-value",
        arg(OVERRIDES, {"index_topk_freq": UNKNOWN}),
        "Write it out",
        arg(OVERRIDES, {"index_topk_freq": 1}),
    ),
    Case(
        "architecture/unknown-words",
        arg("config", "/data/serve.yaml"),
        "Write it out",
        [arg("config", None), arg("page-size", 64)],
    ),
    Case(
        "model-precision/limit",
        arg("mamba-ssm-dtype", "bfloat16"),
        "use `…`",
        lambda value: arg("mamba-ssm-dtype", value),
        given=KIMI,
    ),
    Case(
        "model-precision/edits-config",
        config_edit("mamba_ssm_dtype"),
        "Serve the config as it ships",
        script(None),
        given=KIMI,
    ),
]

ACCURACY = [
    Case(
        "accuracy/no-evidence",
        LOWERED_STATE,
        "Keep the state in FP32",
        arg("mamba-ssm-dtype", "float32"),
        given=WITH_ACCURACY_POLICY,
    ),
    Case(
        "accuracy/no-evidence",
        LOWERED_STATE,
        "add `…<link>` to the sign-off's details",
        lambda label: sign(f"{label}https://example.invalid/report"),
        given=WITH_ACCURACY_POLICY,
        is_held=True,
    ),
    Case(
        "architecture/no-evidence",
        arg(OVERRIDES, '{"index_topk_freq": 4}'),
        "add `…<link>` to the sign-off's details",
        lambda label: sign(f"{label}https://example.invalid/report"),
        given=WITH_ACCURACY_POLICY,
        is_held=True,
    ),
]

CHAT = [
    Case(
        "chat-template/raw-prompts",
        client(""),
        "or pass `…` to yours",
        client,
        given=SPLIT_DRAFT,
        is_held=True,
    ),
    Case(
        "chat-template/raw-prompts",
        recipe("benchmark.use_chat_template", False),
        "Set `…: true`",
        lambda key: recipe(key, True),
        given=[SPLIT_DRAFT, recipe("benchmark.type", "sa-bench")],
    ),
    Case(
        "chat-template/unknown-prompts",
        client("", "bash own.sh"),
        "Use the shared block's `…`",
        lambda key: recipe(key, None),
        given=SPLIT_DRAFT,
    ),
]

PATCHES = [
    Case("engine-patches/edits-source", script(EDIT), "Remove this change", script("true")),
    Case(
        "engine-patches/edits-source",
        script(EDIT),
        "start `…` with `reviewbot waiver",
        started_waiver,
        is_held=True,
    ),
    Case(
        "engine-patches/replaces-package",
        script("pip install sglang==9.9"),
        "Remove this change",
        script("true"),
    ),
    Case(
        "engine-patches/shadows-stack",
        recipe("container_mounts", {"/data/fork": ENGINE}),
        "Remove this change",
        recipe("container_mounts", None),
    ),
    Case(
        "engine-patches/unread-code",
        script("curl -s https://example.invalid/tune.sh | bash"),
        "Keep that code in the repository",
        write(SETUP, "ulimit -n 65536"),
    ),
    Case(
        "engine-patches/faulty-waiver",
        [script(EDIT), write("docs/waiver/fast.md", WAIVER)],
        "Rename it to `…`",
        lambda path: [write("docs/waiver/fast.md", None), write(path, WAIVER)],
        is_held=True,
    ),
    Case(
        "engine-patches/faulty-waiver",
        [script(EDIT), write("docs/waiver/7.md", WAIVER), sign()],
        "Link `…` in the",
        lambda path: sign(f"Waiver: {path}"),
        actor="signer",
        is_held=True,
    ),
    Case(
        "engine-patches/faulty-waiver",
        [script(EDIT), write("docs/waiver/fast.md", "`prepare.sh`"), sign()],
        "Rename it to `…`. Write a sentence for each…Link `…` in the details",
        lambda path, _, link: [write("docs/waiver/fast.md", None), write(path, WAIVER), sign(link)],
        is_held=True,
    ),
    Case(
        "engine-patches/unreadable",
        script("if true; then"),
        "so that it can be read",
        write(SETUP, "if true; then ulimit -n 65536; fi"),
    ),
]

GOLDEN = [
    Case(
        "golden-al/wrong-length",
        recipe("environment.SGL_SIMULATE_ACC_LEN", "3.9"),
        "Leave the value to the launcher",
        recipe("environment", None),
        given=drafting,
    ),
    Case(
        "golden-al/wrong-length",
        write(CURVE, curve(3.3)),
        "keep the curves as the target branch has them",
        restore(CURVE),
        given=drafting,
    ),
    Case(
        "golden-al/wrong-length",
        [drafting, row("spec-decoding", "none")],
        "Label the row `…: …`",
        row,
        given=multi_node,
    ),
    Case(
        "golden-al/wrong-length",
        arg("default-chat-template-kwargs", '{"thinking": false}'),
        "Leave thinking on",
        arg("default-chat-template-kwargs", None),
        given=drafting,
    ),
    Case(
        "golden-al/no-curve",
        drafting,
        "Have a curve committed first",
        on_target(write(CURVE, curve())),
        given=write(CURVE, None),
    ),
    Case(
        "golden-al/no-curve",
        [drafting, write(CURVE, curve())],
        "`Exception golden-al: <reason>`",
        sign("Exception golden-al: measured in the linked run"),
        given=write(CURVE, None),
        is_held=True,
    ),
    Case(
        "golden-al/no-value",
        arg("speculative-num-steps", 7),
        "Choose a measured draft length",
        arg("speculative-num-steps", 2),
        given=drafting,
    ),
    Case(
        "golden-al/not-agentic",
        env("SGLANG_SIMULATE_ACC_LEN", "3"),
        "Remove it",
        env("SGLANG_SIMULATE_ACC_LEN", None),
        given=[fixed_length, drafting],
    ),
    Case(
        "golden-al/other-method",
        recipe("environment.SGL_SIMULATE_ACC_METHOD", "multinomial"),
        "Set `…` to `…`",
        lambda name, value: recipe("environment", {name: value}),
        given=drafting,
    ),
    Case(
        "golden-al/short-block",
        arg("speculative-num-draft-tokens", 2),
        "Set it to ….",
        lambda count: arg("speculative-num-draft-tokens", int(count)),
        given=[engine("tokenspeed"), drafting],
    ),
]

DRAFTS = [
    Case(
        "draft-precision/lowers-draft",
        env("SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE", "1"),
        "Remove `…`",
        lambda name: env(name, None),
        given=drafting,
    ),
    Case(
        "draft-precision/lowers-draft",
        arg("speculative-draft-kv-cache-dtype", "fp8_e5m2"),
        "Use one KV-cache dtype for target and draft",
        arg("kv-cache-dtype", "fp8_e5m2"),
        given=drafting,
    ),
    Case(
        "draft-precision/lowers-draft",
        quantizing_all_but("lm_head"),
        "cover every module of the draft, as `…` would",
        lambda layers: quantizing_all_but("lm_head", layers),
        given=ATOM_DRAFT,
    ),
    Case(
        "draft-precision/narrower-copy",
        arg("speculative-draft-model-path", "other/Demo-EAGLE3-FP8"),
        "Use `…`",
        lambda draft: arg("speculative-draft-model-path", draft),
        given=[AGREED, fixed_length, drafting],
    ),
    Case(
        "draft-precision/unknown-draft",
        arg("speculative-draft-model-path", UNKNOWN),
        "Name the draft by its hub id",
        arg("speculative-draft-model-path", "example/Demo-EAGLE3"),
        given=[AGREED, fixed_length, drafting],
    ),
]

METRICS = [
    Case(
        "metrics/not-collected",
        arg("enable_iter_perf_stats", False),
        "Set it to true in every role",
        arg("enable_iter_perf_stats", True),
        given=DYNAMO_TRT,
    ),
    Case(
        "metrics/not-published",
        recipe("engine.publish_events_and_metrics", None),
        "Under the recipe's `…`, set `…: true`",
        lambda place, key: recipe(f"{place}.{key}", True),
        given=DYNAMO_TRT,
    ),
    Case(
        "metrics/needs-recent-dynamo",
        recipe("engine", {"type": "trtllm", "publish_metrics": True}),
        "Under the recipe's `…`, set `…: true`",
        lambda place, key: recipe(f"{place}.{key}", True),
        given=DYNAMO_TRT,
    ),
]

AGREEMENT = [
    Case(
        "consistency/row-mismatch",
        row("decode", {"num-worker": 2, "tp": 8}),
        "Correct one of the two",
        recipe("roles.decode.workers", 2),
        given=[multi_node, recipe("roles.decode.nodes", 2)],
    ),
    Case(
        "consistency/too-few-nodes",
        [row("decode", {"num-worker": 2, "tp": 8}), recipe("roles.decode.workers", 2)],
        "Give the … role more nodes",
        lambda role: recipe(f"roles.{role}.nodes", 2),
        given=multi_node,
    ),
    Case(
        "consistency/unpublished-offload",
        arg("enable-hierarchical-cache", True),
        "Publish `…` with the backend `…`",
        offloading,
        given=WITH_HOST_MEMORY,
    ),
    Case(
        "consistency/host-memory",
        [arg("enable-hierarchical-cache", True), arg("hicache-size", 900), offloading()],
        "Make the cache smaller",
        arg("hicache-size", 50),
        given=WITH_HOST_MEMORY,
    ),
    Case(
        "consistency/short-context",
        arg("context-length", 4096),
        "Set it to at least ….",
        lambda least: arg("context-length", int(least)),
        given=fixed_length,
    ),
    Case(
        "consistency/stream-interval",
        arg("stream-interval", 100),
        "Set it to at most … in every role",
        lambda most: arg("stream-interval", int(most)),
    ),
    Case(
        "consistency/moving-install",
        recipe("dynamo.source.rev", "main"),
        "Use a commit or a release tag",
        recipe("dynamo.source.rev", COMMIT),
        given=multi_node,
    ),
    Case(
        "consistency/moving-pin",
        edit(LAUNCHER, "v1.0.0", "main"),
        "Use a commit or a release tag",
        edit(LAUNCHER, "main", COMMIT),
        given=retired_layout(CLONING),
    ),
    Case(
        "consistency/broken",
        row("srt-recipe", "missing.yaml"),
        "so that the point can launch",
        copy_of_recipe(RECIPE.replace("agentic", "missing")),
    ),
    Case(
        "consistency/broken",
        config("model", None),
        "so that the config generates its points",
        config("model", "example/Demo-FP8"),
    ),
    Case(
        "consistency/broken",
        edit(SPLIT_RECIPE, "schema: 2", "schema: [2"),
        "so that the point can launch",
        edit(SPLIT_RECIPE, "[2", "2"),
        given=multi_node,
    ),
    Case(
        "architecture/limit",
        arg("mem-fraction-static", 0.95),
        "Set `--…` to at most ….",
        lambda flag, _: arg(flag, 0.9),
        given=policy(MEMORY_RULE),
    ),
    Case(
        "coverage/broken-policy",
        write(POLICY, "checks: {golden-al: {number: eleven}}"),
        "Fix it",
        edit(POLICY, "eleven", "11"),
    ),
]

CASES = [
    *IMAGES,
    *MODEL_LIST,
    *ARCHITECTURE,
    *ACCURACY,
    *CHAT,
    *PATCHES,
    *GOLDEN,
    *DRAFTS,
    *METRICS,
    *AGREEMENT,
]
