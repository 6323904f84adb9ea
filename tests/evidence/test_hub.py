import json

import pytest

from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence.hub import MAX_SHARDS, Weights, stored_tensors
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.outside import Outside
from reviewbot.policy.load import shipped_policy

DRAFT = Weights("example/Draft")
EMBEDDED = Weights("example/Target", embedded=True)


def read(weights, outside=None):
    return stored_tensors(weights, shipped_policy().drafts.tensors, outside or Outside())


@pytest.mark.parametrize("ranges", [True, False])
def test_dtypes_are_those_of_the_weight_matrices(hub, ranges):
    hub.ranges = ranges
    tensors = {
        "fc.weight": "F8_E4M3",
        "fc.weight_scale": "F32",
        "norm.weight": ("BF16", [8]),
        "embed_tokens.weight": ("BF16", [64, 8]),
    }
    hub.add(DRAFT.repository, [tensors])
    stored = read(DRAFT)
    assert (stored.commit, stored.sizes, stored.modules) == (
        hub.commit,
        (("F8_E4M3", 64),),
        ("fc",),
    )


@pytest.mark.parametrize("layer", ["model.layers.2", "mtp.layers.0", "model.mtp.0"])
def test_only_the_headers_of_an_embedded_draft_are_fetched(hub, layer):
    target = {"model.layers.1.mlp.weight": "F8_E4M3", "model.layers.20.mlp.weight": "F8_E4M3"}
    hub.add(EMBEDDED.repository, [target, {f"{layer}.eh_proj.weight": "BF16"}])
    assert read(EMBEDDED).sizes == (("BF16", 128),)
    shards = [request for request in hub.requests if request[0].endswith(".safetensors")]
    assert shards
    assert all(f"{hub.commit}/model-1" in path and span for path, span in shards)


def test_a_draft_in_a_folder_of_its_target(hub):
    hub.add(EMBEDDED.repository, [{"model.layers.0.mlp.weight": "U8"}])
    hub.add(EMBEDDED.repository, [{"fc.weight": "BF16"}], folder="dspark/")
    assert read(Weights(EMBEDDED.repository, "main", True, "dspark")).sizes == (("BF16", 128),)


def test_the_pinned_revision_is_read(hub):
    hub.add(DRAFT.repository, [{"fc.weight": "BF16"}])
    hub.add(DRAFT.repository, [{"fc.weight": "I8"}], revision="refs%2Fpr%2F1")
    assert read(Weights(DRAFT.repository, "refs/pr/1")).sizes == (("I8", 64),)


def test_a_replay_asks_nobody(hub):
    hub.add(DRAFT.repository, [{"fc.weight": "BF16"}])
    live = Outside()
    first = read(DRAFT, live)
    hub.requests.clear()
    saved = Ledger(json.loads(json.dumps(live.ledger.answers)), sealed=True)
    assert read(DRAFT, Outside(offline=True, ledger=saved)) == first
    assert not hub.requests


def test_offline_asks_nobody(hub):
    with pytest.raises(Skipped):
        read(DRAFT, Outside(offline=True))
    assert not hub.requests


@pytest.mark.parametrize(
    ("status", "error", "words"),
    [(401, Unreadable, "gated"), (404, Unreadable, "no safetensors"), (503, ServiceError, "503")],
)
def test_a_refusal_is_explained(hub, status, error, words):
    hub.status = status
    with pytest.raises(error, match=words):
        read(DRAFT)


def test_a_passing_outage_is_waited_out(hub, monkeypatch):
    hub.add(DRAFT.repository, [{"fc.weight": "BF16"}])
    hub.status = 503
    monkeypatch.setattr("reviewbot.evidence.retry.sleep", lambda _: setattr(hub, "status", None))
    assert read(DRAFT).sizes == (("BF16", 128),)


def index(*files):
    return json.dumps({"weight_map": {f"t{n}": file for n, file in enumerate(files)}}).encode()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("model.safetensors", b"\xff" * 16, "limit"),
        ("model.safetensors", (5).to_bytes(8, "little") + b"{oops", "malformed"),
        ("model.safetensors", (2).to_bytes(8, "little") + b"{}", "no safetensors"),
        ("model.safetensors.index.json", b"[]", "malformed"),
        ("model.safetensors.index.json", index("../../other"), "not a path"),
        ("model.safetensors.index.json", index("gone"), "not on the hub"),
        ("model.safetensors.index.json", index(*map(str, range(MAX_SHARDS + 1))), "limit"),
    ],
    ids=range(7),
)
def test_a_broken_checkpoint_is_unreadable(hub, name, content, words):
    hub.put(DRAFT.repository, name, content)
    with pytest.raises(Unreadable, match=words):
        read(DRAFT)
