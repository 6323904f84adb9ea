"""What is read from JSON is read strictly, and what the ledger holds is saved whole."""

import json
from datetime import UTC, date, datetime

import pytest

from reviewbot.evidence.bundle import Bundle, Request, read_bundle, write_bundle
from reviewbot.evidence.github import replies
from reviewbot.evidence.github.port import Push
from reviewbot.evidence.ledger import Ledger
from reviewbot.evidence.shapes import WrongShape, converted, parsed

ARTIFACT = {"id": 1, "name": "results", "size_in_bytes": 10, "expired": False}


@pytest.mark.parametrize(
    "fault", [{"id": "1"}, {"id": True}, {"id": 1.0}, {"expired": "no"}, {"expired": 0}]
)
def test_a_value_of_another_type_is_not_coerced(fault):
    assert converted(ARTIFACT, replies.ArtifactReply).id == 1
    with pytest.raises(WrongShape, match=f"at `{next(iter(fault))}`"):
        converted(ARTIFACT | fault, replies.ArtifactReply)


@pytest.mark.parametrize("time", ["1700000000", 1700000000, "2026-11-01", None])
def test_a_time_is_written_in_full(time):
    with pytest.raises(WrongShape, match="createdAt"):
        converted({"createdAt": time}, replies.Event)


def test_a_fault_quotes_no_value():
    with pytest.raises(WrongShape) as raised:
        parsed('{"login": ["secret"]}', replies.User)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("value", "shape", "saved"),
    [
        (b"\xfb\xff", bytes | None, "+/8="),
        (None, bytes | None, None),
        (
            (Push("a", datetime(2026, 11, 1, tzinfo=UTC)),),
            tuple[Push, ...],
            [{"head": "a", "at": "2026-11-01T00:00:00Z"}],
        ),
        ({"\udc80": ["\ud800", 10**40]}, dict, {"\udc80": ["\ud800", 10**40]}),
    ],
    ids=["bytes", "no bytes", "time", "artifact"],
)
def test_an_answer_comes_back_from_a_bundle_as_it_was(tmp_path, value, shape, saved):
    live = Ledger()
    assert live.ask("question", lambda: value, shape) == value
    assert json.dumps(live.answers) == json.dumps({"question": {"value": saved}})

    request = Request(repository="a/b", number=1, as_of=date(2026, 11, 1))
    bundle = Bundle(release="1", request=request, verdict={}, answers=live.answers)
    write_bundle(tmp_path / "bundle", bundle)
    sealed = Ledger(read_bundle(tmp_path / "bundle").answers, sealed=True)
    assert sealed.ask("question", pytest.fail, shape) == value
