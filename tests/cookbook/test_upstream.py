"""The real cookbooks, at the commits that the answer keys were made from."""

import json
import os

import pytest

from reviewbot.cookbook.model import Edition, Wanted
from reviewbot.cookbook.sglang import reader
from reviewbot.cookbook.vllm import builder, schema, selections
from reviewbot.evidence.outside import LocalSource
from reviewbot.evidence.sources import open_source
from reviewbot.policy.load import shipped_policy
from tests.support import ROOT
from tests.support.cookbook import SGLANG, VLLM, offline_with

COMMANDS = ROOT / "../shared/corpus/vllm_commands.jsonl"

PAGES = {
    "DeepSeek/DeepSeek-R1": "deepseek-ai/DeepSeek-R1-0528",
    "DeepSeek/DeepSeek-V4": "deepseek-ai/DeepSeek-V4-Pro",
    "GLM/GLM-5": "zai-org/GLM-5-FP8",
    "GLM/GLM-5.1": "zai-org/GLM-5.1-FP8",
    "GLM/GLM-5.2": "zai-org/GLM-5.2-FP8",
    "MiniMax/MiniMax-M2.5": "MiniMaxAI/MiniMax-M2.5",
    "MiniMax/MiniMax-M2.7": "MiniMaxAI/MiniMax-M2.7",
    "MiniMax/MiniMax-M3": "MiniMaxAI/MiniMax-M3",
    "Moonshotai/Kimi-K2.5": "moonshotai/Kimi-K2.5",
    "Moonshotai/Kimi-K2.6": "moonshotai/Kimi-K2.6",
    "Moonshotai/Kimi-K2.7-Code": "moonshotai/Kimi-K2.7-Code",
    "Moonshotai/Kimi-K3": "moonshotai/Kimi-K3",
    "OpenAI/GPT-OSS": "openai/gpt-oss-120b",
    "Qwen/Qwen3.5": "Qwen/Qwen3.5-397B-A17B-FP8",
}


def clone(variable, name, commit):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to a clone of {name}")
    return open_source(offline_with({name: LocalSource(os.environ[variable], commit)}), name)


@pytest.fixture(scope="module")
def recipes():
    return clone("VLLM_RECIPES_CLONE", VLLM, "8959cf64189c71d36e11c6a30335f923f261b1f7")


@pytest.fixture(scope="module")
def sglang():
    return clone("SGLANG_CLONE", SGLANG, "6c7498113f19c2cac9c4c0b2c20f4498b25f6bba")


@pytest.mark.skipif(not COMMANDS.exists(), reason="needs the site's own output in ../shared")
def test_every_command_of_the_site_is_offered_and_reproduced(recipes):
    site, rows = selections.read_site(recipes), COMMANDS.read_text().splitlines()
    assert len(rows) == 3430
    for row in map(json.loads, rows):
        recipe, gpu = selections.read_mapping(recipes, row["path"]), site.gpu(row["hardware"])
        assert selections.runs_on(recipe, row["variant"], gpu), row
        layouts = selections.layouts(recipe, site, row["variant"], gpu)
        assert row["strategy"] in {layout.strategy for layout in layouts}, row
        features = tuple((name, row.get("modes", {}).get(name)) for name in row["features"])
        strategy = row["strategy"], site.strategies[row["strategy"]]
        words = builder.build(recipe, builder.Selection(row["variant"], gpu, *strategy, features))
        assert [word for word, _ in words.args] == row["argv"]
        assert {name: value for name, (value, _) in words.env.items()} == row["env"]


def test_every_key_of_every_recipe_is_known(recipes):
    files = [recipes.yaml(path).data for path in recipes.under("models")]
    assert files
    assert [key for file in files for key in schema.unknown_keys(file)] == []


@pytest.mark.parametrize(("address", "checkpoint"), PAGES.items())
def test_each_page_yields_its_commands(sglang, address, checkpoint):
    policy = shipped_policy().cookbook
    edition = Edition(policy.engines["sglang"], policy, lambda _: sglang)
    page = reader.page_at(edition, f"autoregressive/{address}")
    assert page.unknown("h200") == []
    commands = page.commands(Wanted(checkpoint, "h200", True))
    assert any(one.checkpoint == checkpoint and not one.example for one in commands)
