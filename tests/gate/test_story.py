"""An image bump that is rejected for its draft, and passes once the facts have caught up."""

import json

from tests.gate.scene import FORM, MAIN
from tests.support.cookbook import VLLM, VLLM_FILES, VLLM_LINK, VLLM_RECIPE, publish, source_options
from tests.support.repo import CHANGELOG, MASTER, RECIPE, commit

DRAFT = "example/Demo-Eagle3-v2"
DRAFTING = json.dumps({"method": "eagle3", "model": DRAFT, "num_speculative_tokens": 3})
MODELS = "docs/MODELS.md"
VLLM_MASTER = MAIN[MASTER].replace("lmsysorg/sglang", "vllm/vllm-openai").replace("sglang", "vllm")
VLLM_SERVER = MAIN[RECIPE].replace("engine: sglang", "engine: {type: vllm, connector: null}")
SPECULATIVE = {
    **MAIN,
    MASTER: VLLM_MASTER.replace("{tp: 8,", "{tp: 8, spec-decoding: mtp,"),
    RECIPE: None,
    RECIPE.replace("sglang", "vllm"): VLLM_SERVER.replace(
        "mem-fraction-static: 0.85", f"speculative-config: '{DRAFTING}'"
    ),
    CHANGELOG: MAIN[CHANGELOG].replace("sglang", "vllm"),
    "golden_al_distribution/demo_eagle3.yaml": "demo:\n  thinking_on: {3: 2.6}\n",
    MODELS: f"""{MAIN[MODELS]}
## Engines and drafts

| Model | Primary native/upstream engines | Agreed draft model(s) (PoR) |
|---|---|---|
| Demo (`demo`) | vLLM | `{DRAFT}` |
""",
}
SIGNOFF = f"{FORM.replace('[ ]', '[x]')}- Recipe: {VLLM_LINK}\n"
EVIDENCE = f"""\
- Draft: {DRAFT} at revision 1a2b3c4
- Stored precision: BF16
- Default handling: loaded as stored
- Effective precision: BF16
"""


def safetensors(dtype):
    header = json.dumps({"fc.weight": {"dtype": dtype, "shape": [4, 4], "data_offsets": [0, 32]}})
    return len(header).to_bytes(8, "little") + header.encode() + bytes(32)


def test_the_same_comment_turns_from_rejected_to_pass(scene, tmp_path):
    cookbooks = publish(tmp_path / "cookbooks")
    scene.sources = source_options(cookbooks)
    scene.world.downloads[f"/{DRAFT}/resolve/main/model.safetensors"] = safetensors("BF16")
    changelog = "\n- config-keys: [demo-fp8-b200-vllm]\n  description: [Bump]\n  pr-link: XXX\n"
    changes = {
        MASTER: SPECULATIVE[MASTER].replace("v1.0.0", "v1.1.0"),
        CHANGELOG: SPECULATIVE[CHANGELOG] + changelog,
    }
    signoff = scene.start(changes, SPECULATIVE, "extends: strict\n").sign(body=SIGNOFF)
    assert scene.gated() == "failure"
    assert scene.description == "Rejected by recipe-match and draft-precision"
    (comment,) = scene.world.verdicts()

    recipe = VLLM_FILES[VLLM_RECIPE].replace("example/Demo-Eagle3", DRAFT)
    commit(cookbooks[VLLM].folder, {VLLM_RECIPE: recipe}, when="2026-11-20T10:00:00Z")
    assert (scene.rechecked(), scene.description) == ("failure", "Rejected by draft-precision")

    scene.world.edit(signoff, SIGNOFF + EVIDENCE)
    assert scene.gated() == "success"
    assert scene.world.verdicts() == [comment]
    assert scene.headline == "Passed"
