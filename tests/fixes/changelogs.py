"""Faults in what a pull request says of itself in the changelog, and in video configs."""

from tests.fixes.pull import (
    NUMBER,
    SETUP,
    Case,
    arg,
    copy_config,
    edit,
    entry,
    put,
    restore,
    row,
    script,
    write,
)
from tests.support import november
from tests.support.repo import CHANGELOG, CONFIG, MASTER, RECIPE

HARNESS = "infx/launch/run.py"
VIDEO, VIDEO_RECIPE = november.VIDEO, november.VIDEO_RECIPE
OWN_FILE = {"config-keys": [CONFIG], "description": ["Refresh"]}
FOLDER = write("perf-changelog/README.md", "One file for each pull request.")
SECOND = copy_config("second")
WITHOUT_SECOND = put(MASTER, ["second"], None)
RETIRING = {"config_keys": ["second"], "retired": True}
LONGER = [row("conc-list", [1, 2, 4, 8, 16, 32]), entry(append_only=True)]
DROP = "`append-only: true` and sweep the whole curve"
LARGE = RECIPE.replace("agentic", "large")
ASKING = {"config_keys": [VIDEO], "scenario_type": ["video-generation"]}


def with_video(pull):
    world = november.WORLD
    pull.make(
        [write(path, world[path]) for path in (VIDEO_RECIPE, "configs/srt-recipes/video.yaml")]
    )
    written = world[MASTER][world[MASTER].index(VIDEO) :].replace(
        "runner: b200", "runner: cluster:b200-lab"
    )
    pull.make(write(MASTER, pull.files[MASTER] + written))


def video(path, old, new):
    return [entry(**ASKING), edit(path, old, new)]


def large_row(image):
    """A further row, whose recipe names an image."""

    def move(pull):
        added = "      - {tp: 8, kv-offloading: none, conc-list: [64], srt-recipe: large.yaml}\n"
        text = (
            pull.files[RECIPE]
            .replace("    agg:", "agg:")
            .replace("nodes: 1", f"nodes: 1\n    container: {image}")
        )
        pull.make(
            [write(LARGE, text), write(MASTER, pull.main[MASTER] + added), entry(append_only=True)]
        )

    return move


ENTRIES = [
    Case(
        "consistency/unswept",
        [restore(CHANGELOG), arg("page-size", 64)],
        "changelog entry",
        entry(),
    ),
    Case(
        "consistency/untold-removal",
        WITHOUT_SECOND,
        "Name it in an entry marked `retired: true`",
        entry(RETIRING),
        given=SECOND,
    ),
    Case(
        "consistency/untold-removal",
        WITHOUT_SECOND,
        "or under `retired-keys`",
        entry(retired_keys=["second"]),
        given=SECOND,
    ),
    Case(
        "consistency/retired-but-kept",
        entry(RETIRING),
        "Delete the config",
        WITHOUT_SECOND,
        given=SECOND,
    ),
    Case(
        "consistency/retired-unknown",
        entry(RETIRING),
        "Name only configs that this pull request deletes",
        entry(),
    ),
    Case(
        "consistency/changelog-rewritten",
        edit(CHANGELOG, "First", "Second"),
        "Restore the old text",
        edit(CHANGELOG, "Second", "First"),
    ),
    Case(
        "consistency/changelog-field",
        entry(description=None),
        "Add it",
        entry(description=["Retune"]),
    ),
    Case(
        "consistency/changelog-clash",
        entry(no_evals=True, all_evals=True),
        "Keep one or the other",
        entry(all_evals=True),
    ),
    Case(
        "consistency/changelog-link",
        entry(pr_link="https://example.invalid/pull/1"),
        "end the link in `…`",
        lambda end: entry(pr_link=f"https://example.invalid/pull/{end}"),
    ),
    Case(
        "consistency/changelog-key",
        entry(config_keys=["demo-fp8"]),
        "Correct the key",
        entry(config_keys=[CONFIG]),
    ),
    Case(
        "consistency/changelog-place",
        [restore(CHANGELOG), write("perf-changelog/retune.yaml", OWN_FILE)],
        "Keep a single entry, in `…`",
        lambda path: [write("perf-changelog/retune.yaml", None), write(path, OWN_FILE)],
        given=FOLDER,
    ),
    Case(
        "consistency/changelog-place",
        write(f"perf-changelog/{NUMBER}.yaml", OWN_FILE),
        "Keep only one of the two",
        restore(CHANGELOG),
        given=FOLDER,
    ),
    Case(
        "consistency/broken",
        edit(CHANGELOG, "\n  pr-link: XXX", "\n pr-link: XXX"),
        "its keys are indented alike",
        edit(CHANGELOG, "\n pr-link", "\n  pr-link"),
    ),
]

APPENDED = [
    Case("append-only/changes-points", [LONGER, arg("mem-fraction-static", 0.9)], DROP, entry()),
    Case(
        "append-only/changes-points",
        [LONGER, arg("page-size", 64)],
        "Confine the change to the added points",
        [restore(RECIPE), large_row("lmsysorg/sglang:v1.0.0")],
    ),
    Case(
        "append-only/unreadable-change",
        [LONGER, write(SETUP, "if false; then")],
        "Leave that file alone",
        restore(SETUP),
        given=script("ulimit -n 65536"),
    ),
    Case(
        "append-only/removes-points",
        [LONGER, row("conc-list", [32])],
        "Restore what was removed",
        LONGER,
    ),
    Case(
        "append-only/other-image", large_row("lmsysorg/sglang:v2"), "Use the image `…`", large_row
    ),
    Case(
        "append-only/no-curve",
        [SECOND, entry(config_keys=["second"], append_only=True)],
        "Submit a new curve without `append-only: true`",
        entry(config_keys=["second"]),
    ),
    Case(
        "append-only/selects-nothing",
        [LONGER, entry(config_keys=["demo-fp8"], append_only=True)],
        "Name an existing config",
        entry(append_only=True),
    ),
    Case(
        "append-only/mixed-entries",
        [LONGER, entry({}, append_only=True)],
        "Mark every new entry",
        entry({"append_only": True}, append_only=True),
    ),
    Case(
        "append-only/retirement",
        [LONGER, WITHOUT_SECOND, entry(RETIRING, append_only=True)],
        DROP,
        entry(RETIRING),
        given=SECOND,
    ),
    Case(
        "append-only/video",
        entry(**ASKING, append_only=True),
        DROP,
        entry(**ASKING),
        given=with_video,
    ),
    Case(
        "append-only/harness-change",
        [LONGER, write(HARNESS, "pass")],
        "Change it in another pull request",
        restore(HARNESS),
    ),
]

VIDEOS = [
    Case(
        "consistency/video-image",
        video(MASTER, f"@sha256:{'a' * 64}", ".1"),
        "Append `…<digest>`",
        lambda start: edit(MASTER, "omni:v1.1", f"omni:v1.1{start}{'b' * 64}"),
        given=with_video,
    ),
    Case(
        "consistency/video-nodes",
        video(MASTER, "gpus: 2", "gpus: 16"),
        "Use no more than one node",
        edit(MASTER, "gpus: 16", "gpus: 8"),
        given=with_video,
    ),
    Case(
        "consistency/video-concurrency",
        video(MASTER, "conc-list: [1],", "conc-list: [2],"),
        "Use `…`",
        lambda line: edit(MASTER, "conc-list: [2]", line),
        given=with_video,
    ),
    Case(
        "consistency/row-mismatch",
        video(VIDEO_RECIPE, "'{gpus_per_node}'", "'4'"),
        "Write `…`",
        lambda name: edit(VIDEO_RECIPE, "'4'", f"'{name}'"),
        given=with_video,
    ),
    Case(
        "consistency/missing-setting",
        video(VIDEO_RECIPE, ", OMNI_DIFFUSION_PROMPT_EMBED_CACHE: '0'", ""),
        "Set `…` to `…`",
        lambda name, value: put(VIDEO_RECIPE, ["services", "*", "env", name], value),
        given=with_video,
    ),
]

CASES = [*ENTRIES, *APPENDED, *VIDEOS]
