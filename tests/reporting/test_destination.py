from pathlib import Path

import pytest

from tests.reporting.stored import stored


@pytest.mark.parametrize(("options", "derived"), [(["--homework"], "md"), (["--class", "class"], "csv")])
def test_a_second_file_replaces_only_what_xolo_wrote(xolo, store, options, derived):
    stored(store)
    xolo("export", "bundle", "--out", "class/ana.zip")
    mine, second, third = (Path(f"{name}.{derived}") for name in ("essay", "essay-2", "essay-3"))
    mine.write_text("Mine.", encoding="utf-8")
    for _ in range(2):
        assert second.name in xolo("report", *options, "--out", "essay.html").stdout
    second.write_text("Edited.", encoding="utf-8")
    assert third.name in xolo("report", *options, "--out", "essay.html").stdout
    assert [path.read_text(encoding="utf-8") for path in (mine, second)] == ["Mine.", "Edited."]


def test_a_default_name_is_replaced(xolo, store):
    stored(store)
    Path("homework.md").write_text("From an earlier version.", encoding="utf-8")
    xolo("report", "--homework", "--out", ".")
    assert "Attempt 1" in Path("homework.md").read_text(encoding="utf-8")
