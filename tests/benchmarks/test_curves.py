import pytest

from reviewbot.benchmarks.golden import Drafting, golden_of
from reviewbot.errors import BrokenFile
from tests.support.projects import CURVE, CURVES, curve, dumped, line_at
from tests.support.repo import PROJECT, facts_of

SELECTORS = {
    "plain": {},
    "gqa": {"draft_family": "gqa"},
    "block": {"verify": "block"},
    "block-fp8": {"verify": "block", "draft_kv_cache_dtype": "fp8"},
}
INDEXED = {
    f"{CURVES}/identities.yaml": dumped(
        {
            stem: {"select": {"model_prefixes": ["demo"], "method": "mtp", **selectors}}
            for stem, selectors in SELECTORS.items()
        }
    ),
    **{
        f"{CURVES}/{stem}.yaml": f"source_run: x\n{curve()}collection: {{}}\n" for stem in SELECTORS
    },
}


def look_up(files, prefix="demo", method="mtp", length=3, mode="thinking_on", **traits):
    project = facts_of(PROJECT | files, PROJECT).target
    return golden_of(project, Drafting(prefix, method, length, mode, **traits))


def test_a_value_comes_with_its_line():
    files = {CURVE: curve()}
    golden = look_up(files, mode="thinking_off")
    assert (golden.value, line_at(files, golden.where)) == (2.6, "3: 2.6")


@pytest.mark.parametrize(
    ("traits", "stem"),
    [
        ({}, "plain"),
        ({"draft": "example/Draft-GQA"}, "gqa"),
        ({"verifier": "block", "kv_dtype": "auto"}, "block"),
        ({"verifier": "block", "kv_dtype": "fp8_e4m3"}, "block-fp8"),
        ({"kv_dtype": "fp8"}, "plain"),
    ],
)
def test_the_match_with_most_selectors_wins(traits, stem):
    assert look_up(INDEXED, **traits).curve == f"{CURVES}/{stem}.yaml"


def test_without_an_index_the_name_selects():
    files = {
        f"{CURVES}/minimaxm3_eagle3.yaml": curve(),
        f"{CURVES}/minimaxm3_eagle3_gqa.yaml": curve(2.5),
    }
    assert look_up(files, "minimaxm3", "eagle3", draft="a/b").value == 2.8
    assert look_up(files, "minimaxm3", "eagle3", draft="a/b-GQA").value == 2.5


@pytest.mark.parametrize(
    ("files", "asked", "reason"),
    [
        (INDEXED, {"draft": "gqa", "verifier": "block"}, "equally well"),
        (INDEXED, {"method": "dflash"}, "no curve is committed"),
        (INDEXED, {"length": 9}, "lengths 2 and 3 for `thinking_on`, not draft length 9"),
        (INDEXED | {f"{CURVES}/plain.yaml": None}, {}, "selected but missing"),
    ],
)
def test_no_value_comes_with_the_reason(files, asked, reason):
    golden = look_up(files, **asked)
    assert golden.value is None
    assert reason in golden.reason


@pytest.mark.parametrize(
    "files",
    [
        {CURVE: curve(4.5)},
        {CURVE: curve("high")},
        {CURVE: curve() + "other: {}\n"},
        {CURVE: "- 1"},
        {f"{CURVES}/identities.yaml": "plain: {select: {method: mtp}}"},
    ],
)
def test_a_malformed_curve_is_refused(files):
    with pytest.raises(BrokenFile):
        look_up(files)
