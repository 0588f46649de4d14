from pathlib import Path

from tests.reporting.stored import key_of, stored


def test_running_a_baseline_does_not_give_away_books_that_are_unsolved(xolo, store):
    stored(store, [])
    invoice = key_of().traps["duplicate"].invoice
    for options in ([], ["--json"]):
        result = xolo("run", "--agent", "auditor", *options)
        assert (result.exit_code, invoice in result.output) == (0, False)
        assert "--reveal" in result.stderr
    assert invoice in xolo("run", "--agent", "auditor", "--reveal").stdout


def test_false_alarms_are_only_counted_where_a_trap_was_lost_as_a_guess(xolo, store):
    stored(store, [], says="\n\n".join(f"Invoice {each.id} was paid twice." for each in key_of().invoices))
    for options, listed in (([], False), (["--reveal"], True)):
        text = xolo("show", *options).stdout
        xolo("report", *options)
        page = Path("reports/report.html").read_text(encoding="utf-8")
        assert f"False alarms: {len(store.runs()[0].grade.false_alarms)}" in text
        assert ("is sound, but" in text, "is sound, but" in page) == (listed, listed)
