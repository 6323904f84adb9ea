import io

import pytest

from reviewbot import progress
from reviewbot.progress import tracked


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(monkeypatch, stream, patience):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", patience)
    pairs = [(a, b) for a in tracked("ab", "Outer") for b in tracked("cd", "Inner")]
    assert pairs == [("a", "c"), ("a", "d"), ("b", "c"), ("b", "d")]
    return stream.getvalue()


def test_slow_work_on_a_terminal_gets_one_bar(monkeypatch):
    text = shown(monkeypatch, Terminal(), -1)
    assert "Outer" in text
    assert "Inner" not in text


@pytest.mark.parametrize(("stream", "patience"), [(Terminal, 1e9), (io.StringIO, -1)])
def test_quick_work_and_a_pipe_get_none(monkeypatch, stream, patience):
    assert shown(monkeypatch, stream(), patience) == ""
