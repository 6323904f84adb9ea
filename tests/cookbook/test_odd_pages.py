"""Pages with values of a kind that their site would not write."""

import pytest

from tests.cookbook.test_agentx import CELLS, DATA, FILES, data, lane
from tests.cookbook.test_recipes import RECIPE, with_recipe
from tests.support.cookbook import on, outcome, publish, said, submitted


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("vram_minimum_gb: 700", "vram_minimum_gb: .inf"),
        ("vram_minimum_gb: 700", "vram_minimum_gb: .nan"),
        ("  lane:\n", "  lane:\n    tp: .inf\n"),
        ("indexer_kv_dtype", "2026-01-01"),
        ("args: [--kv-cache-dtype, fp8]", f"args: [--attention-config, '{'[' * 5000}']"),
    ],
    ids=["infinite", "not a number", "size", "date", "deep"],
)
def test_an_odd_value_leaves_the_rest_of_a_recipe_readable(tmp_path, old, new):
    assert old in RECIPE
    sources = with_recipe(tmp_path, RECIPE.replace(old, new))
    assert outcome(submitted(on("vllm", moe_backend="odd"), sources)) == "fail mismatch"


@pytest.mark.parametrize("checkpoint", [None, [], 3])
def test_a_cell_that_names_no_checkpoint_is_not_understood(tmp_path, checkpoint):
    cells = [CELLS[0], CELLS[0] | {"ckpt": checkpoint}]
    result = submitted(lane(dtype="odd"), publish(tmp_path, sglang=FILES | {DATA: data(cells)}))
    assert "cells[1] of lanes" in said(result, "warn")
