import pytest

from reviewbot.errors import InputError
from reviewbot.policy.load import load_policy


def test_a_long_quote_that_is_never_closed_is_refused():
    with pytest.raises(InputError, match="quoted scalar"):
        load_policy(None, lambda _: b'a: "' + rb"\"" * 30_000)
