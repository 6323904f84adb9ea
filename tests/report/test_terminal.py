from reviewbot.report.terminal import table, wrapped


def test_columns_line_up_by_the_width_that_a_terminal_gives_them():
    assert table([("模型", "a"), ("`x`", "b")], "  ") == ["  模型  a", "  x     b"]


def test_a_cell_stays_text_whatever_the_terminal(monkeypatch):
    for name, value in {"COLUMNS": "20", "FORCE_COLOR": "1", "TERM": "dumb"}.items():
        monkeypatch.setenv(name, value)
    long = "word " * 50 + "end"
    assert table([("[bold]a[/] :smile: \x1b[2J", long)]) == [f"[bold]a[/] :smile: \\x1b[2J  {long}"]


def test_a_short_command_stays_on_one_line():
    command = "`/reviewbot accept coverage <reason>`"
    assert all(any(command in line for line in wrapped("a " * n + command)) for n in range(60))
