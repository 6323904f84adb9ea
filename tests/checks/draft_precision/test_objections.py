import pytest

from reviewbot.policy.load import shipped_policy
from tests.support.forms import with_details
from tests.support.patches import outcome
from tests.support.projects import DRAFTING, aggregated, project
from tests.support.repo import judge, submitting

FILES = project(aggregated(DRAFTING), row={"spec-decoding": "mtp"})
LABELLED = "Draft: own head\nStored precision: BF16\nDefault handling: {}\nEffective precision: {}"
CHINESE = "草稿：内置头；存储精度：BF16；默认处理：原样加载；实际精度：{}"


@pytest.mark.parametrize(
    ("details", "policy", "expected"),
    [
        ("Stored precision: BF16\n- Effective precision: FP8", "inferencex", "hold"),
        ("The MTP head ships in BF16 but runs in FP8 here.", "inferencex", "hold"),
        (LABELLED.format("as stored", "FP8 instead of BF16"), "inferencex", "hold"),
        (LABELLED.format("as stored", "FP8 for experts, BF16 elsewhere"), "inferencex", "hold"),
        (LABELLED.format("no FP8 conversion", "FP8"), "inferencex", "hold"),
        (LABELLED.format("BF16, and we set a switch for FP8", "FP8"), "inferencex", "hold"),
        (LABELLED.format("the loader converts it to FP8", "FP8"), "inferencex", "pass"),
        (LABELLED.format("as stored", "BF16, not FP8"), "inferencex", "pass"),
        (LABELLED.format("as stored", "BF16 with an FP8 KV cache"), "inferencex", "pass"),
        (LABELLED.format("as stored", "BF16 (outside the FP4 layers)"), "inferencex", "pass"),
        ("The draft runs in FP8 rather than BF16.", "inferencex", "hold"),
        ("The MTP head is quantized from BF16 to FP8 at load.", "inferencex", "hold"),
        ("The draft is cast to FP8 at load.", "inferencex", "hold"),
        (CHINESE.format("FP8"), "inferencex", "hold"),
        (CHINESE.format("BF16"), "inferencex", "warn"),
        (CHINESE.format("BF16"), "strict", "hold"),
        ("Stored precision: BF16", "strict", "fail"),
    ],
)
def test_a_lowered_draft_or_unread_evidence_is_held(details, policy, expected):
    options = {"signoff": with_details(details), "policy": shipped_policy(policy)}
    assert outcome(judge("draft-precision", FILES, submitting(FILES), **options)) == expected
