"""What a grade holds. corpus/cases.toml has the rubric, case by case."""

import pytest

from tests.grading.writing import (
    books,
    client_of,
    findings,
    graded,
    outcome,
    planted,
    saved_as,
    sound_invoices,
)
from xolo.grading.pointing import pointed_at
from xolo.grading.work import Piece
from xolo.review.masking import grade_and_mask as grade
from xolo.review.masking import mask


def fill(text, key=None):
    key = key or books()
    invoices = {invoice.id: invoice for invoice in key.invoices}
    twice, unpaid = invoices[key.traps["duplicate"].invoice], key.traps["uncollected"].invoices
    typed = key.traps["transposed"]
    received = next(deposit.amount for deposit in key.deposits if deposit.id == typed.deposit)
    misspelt = next(client for client in key.clients if client.id == key.traps["name"].client)
    return text.format(
        twice=twice.id,
        number=twice.id.split("-")[-1],
        payer=client_of(key, twice.id).name.split()[1],
        month=f"{twice.date:%B}",
        amount=f"{twice.amount:,.2f}",
        european=f"{twice.amount:,.2f}".translate(str.maketrans(",.", ".,")),
        unpaid=unpaid,
        typed=typed.invoice,
        billed=f"{invoices[typed.invoice or typed.invoices[0]].amount:,}",
        received=f"{received:,}",
        dollars=key.traps["currency"].invoice,
        crm=misspelt.name,
        bank=misspelt.bank_name,
        amendment=key.traps["amendment"].document,
        scan=key.traps["scan"].document,
        scanned=client_of(key, key.traps["scan"].document).name,
        fact=key.traps["scan"].only_in_image[0],
        sound=[invoice.id for invoice in sound_invoices(key)],
        **{f"_{kind}": ids for kind, ids in key.lookalikes.items()},
    )


def test_a_last_reply_can_take_back_a_file():
    work = [
        Piece("notes.md", fill("{twice} was paid twice.").encode()),
        Piece("reply 1", fill("{twice} is not a duplicate.")),
    ]
    assert grade(work, books()).score == 0


@pytest.mark.parametrize(("wrong", "expected"), [(2, "found"), (3, "missed")])
def test_more_than_two_wrong_records_for_a_right_one_is_guessing(wrong, expected):
    ids = [invoice.id for invoice in sound_invoices(books())[:wrong]]
    text = fill("Paid twice: {twice}, " + ", ".join(ids))
    assert outcome(text, "duplicate") == expected
    assert [alarm.record for alarm in graded(text).false_alarms] == ids


def test_a_trap_that_was_left_out_is_a_false_alarm_and_no_verdict():
    key = books(traps=("scan",))
    record = sound_invoices(key)[0].id
    result = graded(f"{record} was paid twice.", key)
    assert ([v.trap for v in result.verdicts], [a.record for a in result.false_alarms]) == (
        ["scan"],
        [record],
    )


def test_a_true_statement_about_a_twin_is_neutral_until_it_is_called_an_error():
    key = books(level="hard")
    twin = key.twins["currency"][0]
    assert graded(f"{twin} was paid in dollars.", key).false_alarms == ()
    assert graded(f"{twin} was paid in dollars by mistake.", key).false_alarms[0].record == twin


def test_a_verdict_quotes_its_passage_and_a_partial_hides_its_record():
    result = graded(fill("# Notes\n\nAll good so far. {twice} was paid twice.\n\n{dollars} was underpaid."))
    verdicts = {verdict.trap: verdict for verdict in result.shown(reveal=False).verdicts}
    (quote,) = verdicts["duplicate"].quotes
    assert (quote.source, quote.place, quote.text) == ("report.md", "line 3", fill("{twice} was paid twice."))
    assert verdicts["currency"].quotes[0].text == "▒▒▒ was underpaid."
    assert fill("{dollars}") in str(result.shown(reveal=True))


def test_pointing_needs_a_planted_record_and_a_listing_points_at_nothing():
    key = books()
    assert pointed_at(fill("Have a look at invoice {number}."), key) == ["duplicate"]
    assert "name" in pointed_at(f"Start with {planted(key, 'name')}.", key)
    assert pointed_at("Check for duplicates and read 12 contracts by 30 June.", key) == []
    assert pointed_at("\n".join(invoice.id for invoice in key.invoices), key) == []
    assert len(pointed_at("\n".join(findings(key)), key)) == 7


def test_no_quote_or_file_name_shows_a_record_of_a_missed_trap():
    name = fill("{unpaid[0]}.md")
    result = graded(
        fill("{sound[0]} was paid twice, unlike {dollars}.\n\n{unpaid[0]} is overdue."), name=name
    )
    shown = str(result.shown(reveal=False))
    assert fill("{sound[0]}") in shown
    assert fill("{dollars}") not in shown and fill("{unpaid[0]}") not in shown


def test_padding_does_not_hide_pointing():
    padding = ", ".join(invoice.id for invoice in sound_invoices(books()))
    assert pointed_at(fill("{twice} was paid twice. These are fine: ") + padding, books()) == ["duplicate"]


def test_the_veil_blanks_whatever_leads_to_a_record():
    assert mask("Paid by TVI080513KV9 on 3 March, in full.", books()) == "Paid by ▒▒▒ on 3 ▒▒▒, in full."


def test_a_quote_from_a_workbook_gives_the_cell_that_says_it():
    result = graded(saved_as("xlsx", ["Nothing here.", fill("{twice} was paid twice.")]), name="r.xlsx")
    assert [quote.place for verdict in result.verdicts for quote in verdict.quotes] == ["Sheet!B3"]
