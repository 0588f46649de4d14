from pathlib import Path

from tests.reporting.stored import findings, key_of, stored
from xolo.model.transcript import Step
from xolo.review.disclosure import Disclosure
from xolo.review.masking import BLANK

PAYMENT_TRAPS = ("uncollected", "duplicate", "currency", "transposed")


def sound(records):
    planted = {record for entry in key_of().traps.values() for record in entry.records}
    clients = {each.client for each in (*key_of().invoices, *key_of().documents) if each.id in planted}
    return next(
        each for each in records if {each.id, getattr(each, "client", "")}.isdisjoint(planted | clients)
    )


def shown(run):
    return Disclosure(run, key_of(), reveal=False)


def test_a_command_and_a_total_give_nothing_away(store):
    text = "head -30 data/bank_statement.csv\nRevenue to 31 March was 2,500,000.00."
    assert shown(stored(store, [])).text(text) == text


def test_a_reply_that_never_speaks_of_a_missed_trap_has_no_blank(store):
    invoice, client = sound(key_of().invoices), sound(key_of().clients)
    reply = f"{findings(key_of())['duplicate']}\n{invoice.id} is fine, and {client.name} is our best client."
    assert shown(stored(store, ["duplicate"])).step(Step("reply", reply)).text == reply


def test_a_missed_client_is_hidden_among_the_clients_and_payments_stay(store):
    key, invoice = key_of(), sound(key_of().invoices)
    missed = next(client for client in key.clients if client.id == key.traps["name"].client)
    lines = [f"{each.name} owes {invoice.id}, 3 March." for each in (missed, sound(key.clients))]
    masked = shown(stored(store, PAYMENT_TRAPS)).work("\n".join(lines)).splitlines()
    assert all(line.startswith(BLANK) and line.endswith(f"owes {invoice.id}, 3 March.") for line in masked)


def test_a_missed_payment_is_hidden_among_the_payments_with_its_date_and_amount(store):
    key = key_of()
    missed = next(each for each in key.deposits if each.id == key.traps["currency"].deposit)
    rows = [
        f"{each.id} | {each.date} | {each.amount}"
        for each in (missed, sound(d for d in key.deposits if d.client))
    ]
    assert shown(stored(store)).work("\n".join(rows)).splitlines() == [f"{BLANK} | {BLANK} | {BLANK}"] * 2


def test_the_line_behind_a_partial_is_blanked_as_its_quote_is(store):
    reply = "One deposit in March came in US dollars."
    run = stored(store, says=reply)
    assert run.grade.partial == ["currency"]
    assert shown(run).work(reply) == f"One deposit in {BLANK} came in US dollars."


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


def test_a_sentence_quoted_for_a_find_and_for_a_partial_is_blanked_in_both(store):
    says = f"{findings(key_of())['duplicate'][:-1]}, and one deposit in March came in US dollars."
    grade = stored(store, [], says=says).grade.shown(reveal=False)
    assert (grade.found, grade.partial) == (["duplicate"], ["currency"])
    assert not [quote for verdict in grade.verdicts for quote in verdict.quotes if "March" in quote.text]
