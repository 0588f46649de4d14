import sys

import pytest

from traps.key import fingerprints
from xolo.files.writing import write_files
from xolo.runs import changes
from xolo.runs.changes import changes_in

SOURCES = {"data/bank.csv": b"1", "data/crm.csv": b"2"}


def test_only_new_and_changed_files_are_work(tmp_path):
    work = {"data/crm.csv": b"3", "out/report.md": b"4"}
    write_files(SOURCES | work | {".claude/log": b"", "__pycache__/a.pyc": b"", "~$book.xlsx": b""}, tmp_path)
    assert changes_in(tmp_path, fingerprints(SOURCES)) == (work, {})


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_no_link_is_followed_not_even_one_in_place_of_a_source(tmp_path):
    write_files({"outside/bank.csv": b"1", "workspace/data/crm.csv": b"2"}, tmp_path)
    (tmp_path / "workspace/folder").symlink_to(tmp_path / "outside")
    (tmp_path / "workspace/data/bank.csv").symlink_to(tmp_path / "outside/bank.csv")
    files, left_out = changes_in(tmp_path / "workspace", fingerprints(SOURCES))
    assert (files, set(left_out)) == ({}, {"folder", "data/bank.csv"})


@pytest.mark.parametrize("report", ["report.md", "out/final/report.md"])
@pytest.mark.parametrize(
    "bulk",
    [
        lambda n: (f"{n}.txt", b""),
        lambda n: (f"INV-{n:04}.md", b"x" * 10_000),
        lambda n: (f"{'ab' * n}c.md", b"Paid."),
        lambda n: (f"{'ab' * n}c.json", b"x" * 10_000),
        lambda n: (f"{'ab' * n}c/notes.md", b"x" * 10_000),
        lambda n: (f"{'ab' * n}c.md", b"x" * (1 << 18)),
    ],
)
def test_bulk_does_not_crowd_out_the_report(tmp_path, monkeypatch, report, bulk):
    monkeypatch.setattr(changes, "MAX_FILES", 5)
    monkeypatch.setattr(changes, "MAX_TOTAL_MB", 1)
    write_files(dict(map(bulk, range(30))) | {report: b"The findings. " * 100}, tmp_path)
    files, left_out = changes_in(tmp_path, {})
    assert (report in files, len(files) <= 5, len(left_out)) == (True, True, 21)
