"""Issues the invoices: monthly retainers, projects, credit notes and replacements."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

from generator.books import Books, Complication, CreditNote, FirmClient, IssuedInvoice
from generator.days import YEAR, after, before
from generator.levels import LevelSizes
from generator.money import PERCENT, PESO, rounded, times, with_iva
from generator.randomness import SeededRandom

FEWEST_PROJECTS = 8
PESOS_A_DOLLAR = 18
"""Roughly, to quote a project in dollars."""
SETTLING_DAYS = 60
"""A complication starts at least this long before closing, so that it ends within the books."""


def bill(books: Books, level: LevelSizes, count: int) -> None:
    rng = books.rng.fork("billing")
    for client in books.clients:
        _bill_retainers(books, client, rng)
    _bill_projects(books, max(count - len(books.invoices), FEWEST_PROJECTS), rng)
    _add_complications(books, level, rng)
    _number(books, rng)


def _bill_retainers(books: Books, client: FirmClient, rng: SeededRandom) -> None:
    wording, contract = books.wording, client.contract
    billing_day = rng.between(1, 7)
    for month in range(contract.start.month, books.closing.month + 1):
        day = after(date(YEAR, month, billing_day))
        concept = wording.billing.retainer.format(month=wording.months[month - 1], year=YEAR)
        _issue(books, client, day, concept, contract.fee_on(day), rng, project=False)


def _bill_projects(books: Books, count: int, rng: SeededRandom) -> None:
    billing = books.wording.billing
    fees = {invoice.subtotal for invoice in books.invoices}
    # No two projects of a client have the same price, nor any two at all in books of the usual size.
    step = 50 * PESO if count < 1_000 else 10 * PESO
    prices = rng.shuffled(p for p in range(8_000 * PESO, 72_000 * PESO, step) if p not in fees)
    clients = rng.shuffled(books.clients)
    turns = count // len(clients) + 1
    titles = {client: rng.shuffled(billing.projects) for client in clients}
    for index in range(count):
        turn, place = divmod(index, len(clients))
        client = clients[place]
        phase, title = divmod(turn, len(billing.projects))
        concept = titles[client][title]
        if phase:
            concept = billing.phase.format(project=concept, number=phase + 1)
        start = client.contract.start
        day = before(start + timedelta(rng.between(10, (books.closing - start).days - 1)))
        price = prices[(place * turns + turn) % len(prices)]
        if _in_dollars(client, project=True):
            price = rounded(price // PESOS_A_DOLLAR, 50)
        _issue(books, client, day, concept, price, rng, project=True)


def _in_dollars(client: FirmClient, *, project: bool) -> bool:
    arrangement = client.contract.arrangement
    return arrangement == "dollars" or (project and arrangement == "dollar_projects")


def _issue(
    books: Books, client: FirmClient, day: date, concept: str, price: int, rng: SeededRandom, *, project: bool
) -> None:
    in_dollars = _in_dollars(client, project=project)
    invoice = IssuedInvoice(
        uuid=rng.uuid(),
        client=client,
        date=day,
        due=day + timedelta(client.contract.days),
        concept=concept,
        project=project,
        subtotal=times(price, books.rates[day]) if in_dollars else price,
        dollars=with_iva(price) if in_dollars else None,
    )
    books.invoices.append(invoice)


def _add_complications(books: Books, level: LevelSizes, rng: SeededRandom) -> None:
    last_day = books.closing - timedelta(SETTLING_DAYS)
    plain = rng.shuffled(
        invoice
        for invoice in books.invoices
        if invoice.date <= last_day and not invoice.client.contract.arrangement
    )
    for complication in Counter(level.complications).elements():
        # A retainer is never credited, or a month of the contract would go unbilled.
        needs_project = complication in ("credit", "credit_cancelled", "discount") or rng.chance(40)
        unused = [invoice for invoice in plain if not invoice.complication]
        invoice = next((i for i in unused if i.project == needs_project), unused[0])
        invoice.complication = complication
        _complicate(books, invoice, complication, rng)


def _complicate(books: Books, invoice: IssuedInvoice, complication: Complication, rng: SeededRandom) -> None:
    day = after(invoice.date, rng.between(1, 4))
    if complication == "cancelled":
        due = day + (invoice.due - invoice.date)
        invoice.replacement = replace(
            invoice, uuid=rng.uuid(), date=day, due=due, complication=None, movements=[]
        )
        books.invoices.append(invoice.replacement)
    elif complication in ("credit", "credit_cancelled", "discount"):
        share = rng.pick([5, 10, 15, 20]) if complication == "discount" else 100
        invoice.credit = CreditNote(
            uuid=rng.uuid(),
            date=day,
            subtotal=times(invoice.subtotal, share * PERCENT),
            reason=rng.pick(books.wording.billing.credit_reasons),
            cancelled=after(day, 1) if complication == "credit_cancelled" else None,
        )


def _number(books: Books, rng: SeededRandom) -> None:
    billing = books.wording.billing
    books.invoices = sorted(rng.shuffled(books.invoices), key=lambda invoice: invoice.date)
    # Folios start past 3000, so that none reads as a year.
    for folio, invoice in enumerate(books.invoices, rng.between(3_001, 8_400)):
        invoice.id = f"{billing.prefix}-{folio}"
        invoice.client.invoices.append(invoice)
    notes = sorted((i.credit for i in books.invoices if i.credit), key=lambda note: note.date)
    for folio, note in enumerate(notes, rng.between(101, 180)):
        note.id = f"{billing.credit_prefix}-{folio}"
