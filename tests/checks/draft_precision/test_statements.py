import pytest

from reviewbot.policy.load import shipped_policy
from reviewbot_checks.draft_precision.formats import formats_in
from reviewbot_checks.draft_precision.settings import DraftRules
from reviewbot_checks.draft_precision.statements import read_statements

ALL = {"draft": "own head", "stored": "BF16", "handling": "as stored", "effective": "BF16"}


def read(details):
    found = read_statements(details, shipped_policy().of(DraftRules).statements)
    return {name: text.rstrip(".") for name, text in found.items()}


@pytest.mark.parametrize(
    "details",
    [
        "Draft: own head\nStored precision: BF16\nDefault handling: as stored\nEffective: BF16",
        "Draft checkpoint: own head. Stored precision: BF16. "
        "Default handling by the pinned image: as stored. Effective precision: BF16.",
        "- **Draft model:** own head\n- **Shipped dtype**: BF16\n"
        "- *Image default:* as stored\n- `Runtime precision`: BF16",
        "1. DRAFT (MTP)：own head\n2. Stored precision - BF16\n"
        "3. Default loading = as stored\n4. Effective draft precision: BF16",
        "Draft: own head; stored: BF16; default handling: as stored; effective: BF16",
        "Draft:\n- own head\nStored precision:\nBF16\n"
        "Default handling:\nas stored\nEffective:\nBF16",
        "| Fact | Value |\n|---|---|\n| Draft | own head |\n| Stored precision | BF16 |\n"
        "| Default handling | as stored |\n| Effective precision | BF16 |",
        "| Draft | Stored precision | Default handling | Effective precision |\n|-|-|-|-|\n"
        "| own head | BF16 | as stored | BF16 |",
        "| Head | Shipped | Default | Served |\n|-|-|-|-|\n| own head | BF16 | as stored | BF16 |",
        "Checkpoint: own head\nShips as: BF16\nLoader default: as stored\nRuns as: BF16",
        "Draft: own head\nShipped and effective precision: BF16\nHandling: as stored",
        "Draft: own head\nStored / effective: BF16/BF16\nBy default: as stored",
    ],
)
def test_layouts_read_alike(details):
    assert read(details) == ALL


@pytest.mark.parametrize(
    "details",
    [
        "Draft: <checkpoint>\nStored precision: TODO\nDefault handling:\nEffective precision: ?",
        "<!-- Stored precision: BF16 -->",
        "Draft length: 3. Draft PR: https://example.invalid/1",
        "Stored precision: ok\nEffective precision: verified",
        "The model is stored in FP4 and served in FP4.",
        "With MTP, the target is stored in FP4 and its KV cache runs in FP8.",
        "The draft is not served in FP8.",
    ],
)
def test_placeholders_and_other_prose_state_nothing(details):
    assert read(details) == {}


@pytest.mark.parametrize(
    ("details", "effective"),
    [
        (
            "The MTP head is embedded. It ships in BF16, loads so by default, and runs in BF16.",
            "BF16",
        ),
        ("Its own draft head is stored and served in BF16; the default leaves it alone.", "BF16"),
        ("The draft org/Small-Head is BF16 on disk, kept by default, but served as FP8.", "FP8"),
        ("Draft: own head\nStored/effective: BF16 -> FP8\nDefault handling: none", "FP8"),
    ],
)
def test_sentences_and_joined_labels_give_each_precision(details, effective):
    said = read(details)
    assert said.keys() == ALL.keys()
    assert (formats_in(said["stored"]), formats_in(said["effective"])) == ({"BF16"}, {effective})
