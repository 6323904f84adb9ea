"""Shell completion."""

import pytest

from reviewbot.cli.main import main


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("reviewbot ver", ["verify"]),
        ("reviewbot check --off", ["--offline"]),
        ("reviewbot check --format ma", ["markdown"]),
        ("reviewbot check --only sweep,gol", ["sweep,golden-al"]),
        ("reviewbot check --policy str", ["strict"]),
    ],
)
def test_it_offers_commands_options_and_checks(monkeypatch, capsys, typed, offered):
    monkeypatch.setenv("_REVIEWBOT_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", typed)
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
    with pytest.raises(SystemExit):
        main([])
    assert capsys.readouterr().out.split() == [f"plain,{word}" for word in offered]
