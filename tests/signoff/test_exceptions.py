import pytest

from tests.support.forms import line_with, with_details
from tests.support.patches import outcome
from tests.support.repo import MASTER, PROJECT, edited, judge, submitting

FORK = submitting(edited(PROJECT, MASTER, "lmsysorg/", "vendor/"))


def judged(signoff):
    return judge("upstream-images", PROJECT, FORK, signoff=signoff)


@pytest.mark.parametrize(
    ("details", "quoted"),
    [
        ("Exception (upstream-images): new chip", "“new chip”"),
        ("The sweep is green. Exception upstream-images: new chip", "“new chip”"),
        ("**Exception upstream-images:**\n  - new chip", "“new chip”"),
        ("Exception upstream-images — new chip", "“new chip”"),
        ("Exception for `upstream-images` = new chip", "“new chip”"),
        ("Exception golden-al: no curve. Exception upstream-images: new chip", "“new chip”"),
        ("Exception (image): new chip", "new chip"),
        ("Exception: new chip", "new chip"),
        ("### Image exception\n\nThe chip came out last week.", "last week"),
        ("No public image has kernels for this chip.", "kernels"),
        ("Upstream cannot load the model until\nits support lands.", "support lands"),
        ("`vendor/sglang:v1.0.0` is the only build that boots here.", "only build"),
        ("| Why | |\n|-|-|\n| Image | the public one has no driver |", "no driver"),
        ("上游尚不支持该架构，暂用自建版本。", "尚不支持"),
        ("公式版はこのモデルをまだ読み込めません。", "公式版"),
        ("Официальная сборка пока не поддерживает эту модель.", "сборка"),
        ("Der offizielle Build kennt dieses Modell noch nicht.", "Modell"),
    ],
)
def test_a_reason_is_held_and_quoted(details, quoted):
    result = judged(with_details(details))
    assert outcome(result) == "hold"
    assert quoted in result.findings[0].message


def test_a_reason_may_stand_beside_the_item():
    line = line_with("Docker Hub").strip()
    form = with_details("LGTM").replace(line, f"{line} Not here: upstream lacks this chip.")
    assert outcome(judged(form)) == "hold"


@pytest.mark.parametrize(
    "details",
    [
        "Exception upstream-images:",
        "Exception upstream-images: <reason>",
        "Exception upstream-images: N/A",
        "**Image exception:** TBD",
        "Exception upstream-images: 待定",
        "Exception upstream-images:\n- The sweep is green.",
        "Exception golden-al: the image has no curve yet",
        "Notes\n\n> Exception upstream-images: new chip",
        "<!-- upstream cannot load this model -->",
        "Image: `vendor/sglang:v1.0.0`",
        "Looks good to me, thanks for the work.",
        "Raised the memory fraction for the largest point.",
        "Recipe: https://docs.example.invalid/sglang/upstream-image",
        "Draft: own head\n- Stored precision: BF16\n- Default handling: loaded as stored",
    ],
)
def test_what_is_no_reason(details):
    assert outcome(judged(with_details(details))) == "fail"
