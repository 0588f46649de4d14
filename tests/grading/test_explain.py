import json

import msgspec
import pytest

from benchmarks.cases import case_books

REPORT = """\
INV-3683 was paid twice.

Was INV-3719 paid in dollars?

INV-3676 was short paid. Sorry, please disregard INV-3676.

## Misspelt at the bank

- Muebles Velásquez

Overdue: INV-3667, INV-3664, INV-3671, INV-3679.
"""


@pytest.fixture
def explain(xolo, tmp_path):
    (tmp_path / "key.json").write_bytes(msgspec.json.encode(case_books()))
    (tmp_path / "report.md").write_text(REPORT)
    return lambda *more: xolo(
        "grade", tmp_path / "report.md", "--key", tmp_path / "key.json", "--explain", *more
    )


def test_each_verdict_and_false_alarm_has_its_passage_records_and_rule(explain):
    found = json.loads(explain("--json").stdout)["explanation"]
    rulings = {
        (each["trap"], each["outcome"]): [(r["records"], r["rule"], r["effect"]) for r in each["rulings"]]
        for each in found
    }
    assert rulings["duplicate", "found"] == [(["INV-3683"], "says it outright", "counts")]
    assert rulings["currency", "missed"] == [(["INV-3719"], "only a question", "does not count")]
    assert [effect for *_, effect in rulings["transposed", "missed"]] == [
        "was taken back later",
        "takes back what was said before",
    ]
    assert [effect for *_, effect in rulings["uncollected", "missed"]] == ["counts", "counts towards a guess"]
    assert rulings["name", "false alarm"] == [
        (["Muebles Velásquez SA de CV"], "listed under the accusation", "is a false alarm")
    ]


def test_the_screen_names_the_missed_records_and_quotes_a_heading_with_its_entry(explain):
    screen = explain().stdout
    assert "scan: missed (MSA-508)\n  No passage names this record." in screen
    assert '"Misspelt at the bank … Muebles Velásquez"' in screen
