"""Fuzz the cookbooks' pages, through to the verdict of `recipe-match`."""

import json
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import patch

from fuzz.mutation import edited_files, fuzz, instrument, judged, words_in

instrument(*(f"reviewbot.cookbook.{name}" for name in ("vllm", "sglang", "prose", "fences")))

from reviewbot.cookbook.library import Library
from reviewbot.cookbook.model import Wanted
from reviewbot.errors import Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.policy.load import shipped_policy
from tests.cookbook import test_agentx, test_recipes
from tests.support import cookbook
from tests.support.repo import facts_of, submitting, tree_of

LANES = "docs/lanes.json"
PRESETS = "models/presets.yaml"
PROSE = cookbook.SGLANG_FILES[cookbook.SGLANG_PAGE].partition("<DemoDeployment />")[2]
SEEDS = {
    **{path: text for path, text in cookbook.VLLM_FILES.items() if path.endswith(".yaml")},
    PRESETS: test_recipes.RECIPE,
    cookbook.SGLANG_PAGE: test_agentx.FILES[cookbook.SGLANG_PAGE]
    + PROSE
    + "\n```bash\nA=1 sglang serve --model-path example/Demo-FP8 \\\n  --tp 8 # B200\n```\n",
    LANES: json.dumps({"envs": [{"SGLANG_FAST": "1"}], "cells": test_agentx.CELLS}),
}
WORDS = words_in("reviewbot/cookbook/*/*.py")
WORDS += " ".join(words_in("reviewbot/cookbook/vllm/schema.py")).split()
ADDRESSES = {"vllm": "example/Demo-FP8", "sglang": "autoregressive/Example/Demo"}
WANTED = Wanted("example/Demo-FP8", "b200", True, lambda words: bool(words.args))
PROJECTS = {
    cookbook.VLLM_LINK: [cookbook.on("vllm", moe_backend="odd"), test_recipes.routed("dynamo")],
    cookbook.SGLANG_LINK: [test_agentx.lane(dtype="odd"), test_agentx.routed("b300", "dynamo")],
}


def read(engine: str) -> None:
    library = Library(engine, shipped_policy().cookbook, Outside(offline=True))
    if page := library.reader.page_at(library.now, ADDRESSES[engine]):
        for command in page.commands(WANTED):
            assert all(isinstance(word, str) for word in (command.checkpoint, *command.launch.argv))
        page.mentions(WANTED)
        page.unknown("b200")


def one_input(data: bytes) -> None:
    edited = edited_files(data)
    files = test_agentx.FILES | SEEDS | edited
    files[test_agentx.DATA] = f"export const lanes = {files[LANES]};\n"
    if PRESETS in edited:
        files[cookbook.VLLM_RECIPE] = files[PRESETS]
    tree = tree_of(files)
    clone = SimpleNamespace(resolve=lambda _: tree.commit, tree=lambda _: tree)
    is_sglang = any(path.startswith("docs/") for path in edited)
    link = cookbook.SGLANG_LINK if is_sglang else cookbook.VLLM_LINK
    with patch("reviewbot.evidence.sources._origin", return_value=clone), suppress(Unreadable):
        read("sglang" if is_sglang else "vllm")
        # A verdict takes ten times as long.
        for project in PROJECTS[link] if len(data) % 16 == 0 else ():
            facts = facts_of(project, submitting(project), signoff=cookbook.details(link))
            judged(facts, ["recipe-match"])


if __name__ == "__main__":
    fuzz(one_input, SEEDS, WORDS)
