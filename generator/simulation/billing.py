"""Issues the invoices: monthly retainers, projects, credit notes and replacements."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

from generator.books import Books, Client, CreditNote, Invoice, Story
from generator.days import YEAR, after, before
from generator.levels import Level
from generator.money import PERCENT, PESO, rounded, times, with_iva
from generator.randomness import Dice

FEWEST_PROJECTS = 8
PESOS_A_DOLLAR = 18
"""Roughly, to quote a project in dollars."""
SETTLING_DAYS = 60
"""A story starts at least this long before closing, so that it ends within the books."""


def bill(books: Books, level: Level, count: int) -> None:
    dice = books.dice.fork("billing")
    for client in books.clients:
        _bill_retainers(books, client, dice)
    _bill_projects(books, max(count - len(books.invoices), FEWEST_PROJECTS), dice)
    _tell_stories(books, level, dice)
    _number(books, dice)


def _bill_retainers(books: Books, client: Client, dice: Dice) -> None:
    wording, contract = books.wording, client.contract
    billing_day = dice.between(1, 7)
    for month in range(contract.start.month, books.closing.month + 1):
        day = after(date(YEAR, month, billing_day))
        concept = wording.billing.retainer.format(month=wording.months[month - 1], year=YEAR)
        _issue(books, client, day, concept, contract.fee_on(day), dice, project=False)


def _bill_projects(books: Books, count: int, dice: Dice) -> None:
    billing = books.wording.billing
    fees = {invoice.subtotal for invoice in books.invoices}
    # No two projects of a client have the same price, nor any two at all in books of the usual size.
    step = 50 * PESO if count < 1_000 else 10 * PESO
    prices = dice.shuffled(p for p in range(8_000 * PESO, 72_000 * PESO, step) if p not in fees)
    clients = dice.shuffled(books.clients)
    turns = count // len(clients) + 1
    titles = {client: dice.shuffled(billing.projects) for client in clients}
    for index in range(count):
        turn, place = divmod(index, len(clients))
        client = clients[place]
        phase, title = divmod(turn, len(billing.projects))
        concept = titles[client][title]
        if phase:
            concept = billing.phase.format(project=concept, number=phase + 1)
        start = client.contract.start
        day = before(start + timedelta(dice.between(10, (books.closing - start).days - 1)))
        price = prices[(place * turns + turn) % len(prices)]
        if _in_dollars(client, project=True):
            price = rounded(price // PESOS_A_DOLLAR, 50)
        _issue(books, client, day, concept, price, dice, project=True)


def _in_dollars(client: Client, *, project: bool) -> bool:
    arrangement = client.contract.arrangement
    return arrangement == "dollars" or (project and arrangement == "dollar_projects")


def _issue(
    books: Books, client: Client, day: date, concept: str, price: int, dice: Dice, *, project: bool
) -> None:
    in_dollars = _in_dollars(client, project=project)
    invoice = Invoice(
        uuid=dice.uuid(),
        client=client,
        date=day,
        due=day + timedelta(client.contract.days),
        concept=concept,
        project=project,
        subtotal=times(price, books.rates[day]) if in_dollars else price,
        dollars=with_iva(price) if in_dollars else None,
    )
    books.invoices.append(invoice)


def _tell_stories(books: Books, level: Level, dice: Dice) -> None:
    last_day = books.closing - timedelta(SETTLING_DAYS)
    plain = dice.shuffled(
        invoice
        for invoice in books.invoices
        if invoice.date <= last_day and not invoice.client.contract.arrangement
    )
    for story in Counter(level.stories).elements():
        # A retainer is never credited, or a month of the contract would go unbilled.
        needs_project = story in ("credit", "credit_cancelled", "discount") or dice.chance(40)
        untold = [invoice for invoice in plain if not invoice.story]
        invoice = next((i for i in untold if i.project == needs_project), untold[0])
        invoice.story = story
        _act_out(books, invoice, story, dice)


def _act_out(books: Books, invoice: Invoice, story: Story, dice: Dice) -> None:
    day = after(invoice.date, dice.between(1, 4))
    if story == "cancelled":
        due = day + (invoice.due - invoice.date)
        invoice.replacement = replace(invoice, uuid=dice.uuid(), date=day, due=due, story=None, movements=[])
        books.invoices.append(invoice.replacement)
    elif story in ("credit", "credit_cancelled", "discount"):
        share = dice.pick([5, 10, 15, 20]) if story == "discount" else 100
        invoice.credit = CreditNote(
            uuid=dice.uuid(),
            date=day,
            subtotal=times(invoice.subtotal, share * PERCENT),
            reason=dice.pick(books.wording.billing.credit_reasons),
            cancelled=after(day, 1) if story == "credit_cancelled" else None,
        )


def _number(books: Books, dice: Dice) -> None:
    billing = books.wording.billing
    books.invoices = sorted(dice.shuffled(books.invoices), key=lambda invoice: invoice.date)
    # Folios start past 3000, so that none reads as a year.
    for folio, invoice in enumerate(books.invoices, dice.between(3_001, 8_400)):
        invoice.id = f"{billing.prefix}-{folio}"
        invoice.client.invoices.append(invoice)
    notes = sorted((i.credit for i in books.invoices if i.credit), key=lambda note: note.date)
    for folio, note in enumerate(notes, dice.between(101, 180)):
        note.id = f"{billing.credit_prefix}-{folio}"
