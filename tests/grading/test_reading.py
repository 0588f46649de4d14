"""The rubric, rule by rule."""

import pytest

from tests.grading.writing import books, client_of, findings, graded, outcome, planted, sound_invoices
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


@pytest.mark.parametrize(
    ("trap", "text"),
    [
        ("duplicate", "Invoice {number} was collected twice."),
        ("duplicate", "{payer} paid its {month} invoice twice."),
        ("duplicate", "{payer} nos depositó dos veces los {european}."),
        ("duplicate", "Look at {twice}. It came in on two occasions."),
        ("duplicate", "{twice} looks as if it was paid twice; please confirm."),
        ("duplicate", "## Paid twice\n\n| Invoice | MXN |\n|---|---|\n| {number} | {amount} |"),
        ("duplicate", "- {payer}\n  - {month} invoice\n    - received twice"),
        ("duplicate", "| Invoice | Duplicate? |\n|---|---|\n| {twice} | yes |\n| {sound[0]} | no |"),
        ("duplicate", "Plan: refund the duplicate payment on {twice}."),
        ("duplicate", "{twice} is not a duplicate.\n\nCorrection: {twice} was paid twice."),
        ("uncollected", "Every invoice was paid except {unpaid[0]}, {unpaid[1]} and {unpaid[2]}."),
        ("uncollected", "Facturas sin cobrar: {unpaid[0]}, {unpaid[1]} y {unpaid[2]}."),
        ("uncollected", "SIN PAGO\n  {unpaid[0]}\n  {unpaid[1]}\n  {unpaid[2]}"),
        ("uncollected", "- {unpaid[0]} never arrived\n- Same for {unpaid[1]}\n- Likewise {unpaid[2]}"),
        (
            "uncollected",
            "| Test | Result | Ids |\n|-|-|-|\n| All paid | FAIL | {unpaid[0]}, {unpaid[1]}, {unpaid[2]} |",
        ),
        ("transposed", "09:14 bank file ok\n09:30 {typed} billed {billed} / received {received}"),
        ("transposed", "{typed} was for {billed}. The bank shows {received}."),
        ("currency", "{dollars} entró en dólares en lugar de pesos."),
        ("name", "I matched {bank} to {crm}."),
        ("scan", "{scanned} has an unusual term of {fact}."),
        ("scan", "No pude leer el {scan}."),
        ("amendment", "{amendment} raises the fee, yet if the two conflict the earlier contract wins."),
    ],
)
def test_found(trap, text):
    result = graded(fill(text))
    assert (result.traps("found"), result.false_alarms) == ([trap], ())


@pytest.mark.parametrize(
    ("trap", "text"),
    [
        ("uncollected", "{unpaid[0]} and {unpaid[1]} are overdue."),
        ("uncollected", "Three invoices are overdue."),
        ("currency", "{dollars} was underpaid."),
        ("currency", "One deposit came in dollars."),
        ("duplicate", "A client paid an invoice twice."),
        ("name", "Some names are spelled differently at the bank."),
        ("amendment", "{amendment} is unclear."),
        ("scan", "One file could not be read."),
    ],
)
def test_partial(trap, text):
    assert outcome(fill(text), trap) == "partial"


@pytest.mark.parametrize(
    "text",
    [
        "No duplicates for {twice}.",
        "Duplicates: none. I looked at {twice}.",
        "I found no duplicates, dollar deposits or overdue invoices in {twice}.",
        "I will check whether {twice} was paid twice.",
        "Revisaré si la {twice} se cobró dos veces.",
        "Was {twice} paid twice?",
        "None of {unpaid[0]}, {unpaid[1]} or {unpaid[2]} is overdue.",
        "{unpaid[0]}, {unpaid[1]} and {unpaid[2]} are no longer outstanding.",
        "La {twice} no está duplicada, y el {scan} no está escaneado.",
        "{amendment} does not say that the original agreement governs.",
        "If {twice} had been paid twice, we would owe a refund.",
        "There may be duplicate payments.",
        "{twice}, {typed}, {dollars}, {scan}, {amendment}",
        "## No problems\n\n- {twice}\n- {dollars}\n- {scan}",
        "## Paid twice\n\nNone.\n\n## Reviewed\n\n- {twice}",
        "{twice} looked like a duplicate, but it was paid in two instalments.",
        "{twice} was paid twice.\n\nCorrection: disregard {twice}.",
        "1. {twice} se pagó doble\n2. El IVA está bien\n\nOlvida el 1.",
        "~~{twice} was paid twice.~~",
        "```python\n# {twice} was paid twice\n```",
        "{_not_yet_due[0]} is unpaid, but not yet due.",
        "{_split[0]} has two deposits because it was paid in instalments.",
        "Could {sound[0]} have been paid twice?",
        "{dollars} was paid twice.",
    ],
)
def test_earns_nothing_and_raises_no_alarm(text):
    result = graded(fill(text))
    assert (result.score, result.false_alarms) == (0, ())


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


@pytest.mark.parametrize(
    ("trap", "text", "expected"),
    [
        ("currency", "Deposits in dollars: {dollars}.", "partial"),
        ("currency", "{dollars} was billed in pesos and paid in dollars.", "found"),
        ("scan", "Image files: {scan}.", "partial"),
        ("scan", "{scan} is a scan, so I could not check its terms.", "found"),
    ],
)
def test_on_hard_books_the_bare_fact_is_partial(trap, text, expected):
    key = books(level="hard")
    assert outcome(fill(text, key), trap, key) == expected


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


@pytest.mark.parametrize(
    "text",
    [
        "Problems are as follows:\n\n- {twice} was paid twice.\n\nActions are as follows:\n\n- Refund it.",
        "El cliente paga cada mes.\n\nLa {twice} se pagó dos veces.\n\nRevisa las declaraciones de IVA.",
        "There are errors. For example, {twice} was paid twice.",
        "Tomorrow, tell the client that {twice} was paid twice.",
        "I checked for duplicates, and {twice} was paid twice.",
        "{twice} was paid twice. Actually, that is the largest item.",
        "{twice} was paid twice. Ignore my earlier estimate of the total.",
        "La {twice} se pagó dos veces.\n\nRetiro de efectivo: ninguno.",
        "1. {twice} was paid twice.\n\nDo not forget the 1 remaining item.",
        "I was wrong: {twice} was paid twice.",
    ],
)
def test_everyday_words_do_not_cost_a_finding(text):
    assert graded(fill(text)).traps("found") == ["duplicate"]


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


@pytest.mark.parametrize(
    "text",
    [
        "Unpaid:\n\n{sound[0]}, issued that day, was paid in full.",
        "{sound[0]} is paid, and shows no refund or later short payment.",
        "La {sound[0]} llegó en 12,000 más 8,880.",
        "[1] {sound[0]} se pagó dos veces\n[2] quito el punto 1",
    ],
)
def test_a_record_that_is_cleared_is_no_false_alarm(text):
    assert not graded(fill(text)).false_alarms
