import click
import pytest

from xolo.reporting.terminal.layout import render, styled, table

ID, LABEL = "0123456789ab", "a long name " * 20 + "ends here"
HOSTILE = "[red]x[/] [/bold] :smile: \x1b[2J"


def runs(label):
    return render([table(["run", "arm", "score", "cost"], [[ID, label, "3 of 4", "$1,234.56"]], wraps=1)])


def test_a_pipe_gets_each_row_whole_on_one_plain_line(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    assert runs(LABEL).splitlines()[-1] == f"{ID}  {LABEL}  3 of 4  $1,234.56"


@pytest.mark.parametrize("width", [20, 50, 80])
def test_a_terminal_gets_colour_and_no_id_or_figure_is_cut(terminal, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    text = runs(LABEL)
    assert text != click.unstyle(text)
    assert all(each in text for each in (ID, "3 of 4", "$1,234.56", "here"))


def test_text_cannot_style_or_drive_a_terminal(terminal):
    for text in (runs(HOSTILE), render([styled(HOSTILE, "bold")]), render([HOSTILE])):
        assert HOSTILE.replace("\x1b", "\ufffd") in text
