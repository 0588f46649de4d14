from decimal import Decimal

from xolo.cli import progress
from xolo.runs.sweep import Progress


def test_a_log_gets_plain_notes_and_a_line_for_each_change(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0)
    display = progress.ProgressDisplay(quiet=False)
    with display.showing():
        display.note("[/bold] \x1b")
        for _ in range(2):
            display.update(Progress(1, 3, 2, Decimal("0.25")))
    assert capsys.readouterr() == ("", "[/bold] \ufffd\n1 of 3 done, 2 running, spent $0.25\n")
