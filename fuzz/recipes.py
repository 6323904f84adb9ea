"""Fuzz recipes, master configs and clusters, through to launches and a verdict on them."""

from contextlib import suppress

from fuzz.mutation import edited_files, fuzz, instrument, judged, words_in

instrument("reviewbot.launch.recipes", "reviewbot.benchmarks", "reviewbot_checks.consistency")

from reviewbot.errors import BrokenFile, InputError
from reviewbot.report.changelog import entries_for
from reviewbot.report.json import dumped
from reviewbot.report.launches import launches_text, resolution_data
from tests.support.november import CHECKS, WORLD
from tests.support.projects import CURVE, curve
from tests.support.repo import CHANGELOG, MASTER, RECIPE, facts_of

DRAFTING = """\
base:
  schema: 2
  engine: vllm
  model: {path: example/Demo-FP8, precision: fp8}
  frontend: {type: vllm, args: {}, env: {}}
  container_mounts: {/data: /data}
  benchmark: {env: {MODEL: example/Demo-FP8}}
  roles:
    agg:
      nodes: 1
      gpus: 8
      args:
        tensor-parallel-size: 8
        max-model-len: 8192
        hf-overrides: '{"rope_theta": 1}'
        compilation-config: {cudagraph_capture_sizes: [1, 2]}
        speculative-config: '{"method": "mtp", "num_speculative_tokens": 3}'
zip_override_conc:
  benchmark: {env: {CONC: ['4', '8']}}
  roles: {agg: {args: {max-num-seqs: [4, 8]}}}
"""
ENTRY = """\
drafting:
  image: vllm/vllm-openai:v1.0.0
  model: example/Demo-FP8
  model-prefix: demo
  runner: cluster:b200-lab
  precision: fp8
  framework: vllm
  srt-recipe-dir: demo/sglang/b200-fp8
  scenarios:
    agentic-coding:
    - dram-utilization: 0.8
      search-space:
      - {tp: 8, spec-decoding: mtp, conc-start: 4, conc-end: 4, srt-recipe: drafting.yaml}
"""
BASE = WORLD | {
    MASTER: WORLD[MASTER] + ENTRY,
    RECIPE.replace("agentic.yaml", "drafting.yaml"): DRAFTING,
    CURVE: curve(),
}
SEEDS = {path: BASE[path] for path in BASE.keys() - {CHANGELOG, CURVE} if path.endswith(".yaml")}
WORDS = words_in("reviewbot/launch/recipes/*.py", "reviewbot/benchmarks/expand.py")


def one_input(data: bytes) -> None:
    facts = facts_of(BASE, BASE | edited_files(data))
    with suppress(BrokenFile, InputError):
        judged(facts, CHECKS)
        entries_for(facts, is_own_file=False)
        resolutions = list(facts.head.resolved.values())
        launches_text(resolutions, facts.policy)
        dumped({"points": [resolution_data(each, facts.policy) for each in resolutions]})


if __name__ == "__main__":
    fuzz(one_input, SEEDS, WORDS)
