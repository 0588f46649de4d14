"""The clients pay: every invoice that falls due within the period is settled to the centavo."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta

from generator.books import Books, Client, Invoice
from generator.days import after, before
from generator.money import times
from generator.randomness import Dice
from generator.simulation.bank import Citing, Teller

QUICKEST = 7
"""Days from an invoice to its payment, at the least."""
LARGEST_BATCH = 3


def collect(books: Books) -> None:
    dice = books.dice.fork("payments")
    teller = Teller(books, dice)
    for client in books.clients:
        totals = Counter(invoice.total for invoice in client.invoices)
        for batch in _batches(books, client, dice):
            if day := _payday(books, batch, dice):
                # A transfer leaves out its invoice only where the amount alone tells which it is.
                evident = books.hard and len(batch) == 1 and totals[batch[0].total] == 1
                _pay(batch, day, teller, dice, hard=books.hard, evident=evident)


def _batches(books: Books, client: Client, dice: Dice) -> Iterator[tuple[Invoice, ...]]:
    """The invoices that each payment covers."""
    arrangement = client.contract.arrangement
    habit = 100 if arrangement == "stated_fee" else 30 if books.hard and not arrangement else 0
    batch: list[Invoice] = []
    for invoice in client.invoices:
        if invoice.story:
            if invoice.owed:
                yield (invoice,)
            continue
        in_time = batch and invoice.date + timedelta(QUICKEST) <= batch[0].due
        if batch and not (in_time and len(batch) < LARGEST_BATCH and dice.chance(habit)):
            yield tuple(batch)
            batch = []
        batch.append(invoice)
    if batch:
        yield tuple(batch)


def _payday(books: Books, batch: tuple[Invoice, ...], dice: Dice) -> date | None:
    """None if the payment comes after closing."""
    issued, due = batch[-1].date, batch[0].due
    day = before(issued + timedelta(dice.between(QUICKEST, (due - issued).days)))
    return day if day <= books.closing else None


def _pay(
    batch: tuple[Invoice, ...], day: date, teller: Teller, dice: Dice, *, hard: bool, evident: bool
) -> None:
    invoice, contract = batch[0], batch[0].client.contract
    owed = sum(invoice.owed for invoice in batch)
    citing: Citing = "nothing" if evident and dice.chance(45) else "folio"
    if invoice.dollars:
        rate = teller.buying_rate(day)
        wire = teller.receive(batch, day, times(invoice.dollars, rate))
        wire.dollars, wire.rate, wire.allowance = invoice.dollars, rate, owed - wire.pesos
    elif contract.kept:
        fee = times(owed, contract.kept)
        teller.receive(batch, day, owed - fee).allowance = fee
    elif contract.parent and invoice.project:
        teller.receive(batch, day, owed, "nothing" if evident else "folio", contract.parent)
    elif invoice.story == "split":
        citing = "uuid" if hard and dice.chance(30) else citing
        first, rest = teller.two_parts(invoice)
        teller.receive(batch, day, first, citing)
        teller.receive(batch, after(day, dice.between(3, 10)), rest, citing)
    elif invoice.story == "reversed":
        transfers = [teller.receive(batch, after(day, wait), owed) for wait in (0, dice.between(5, 8))]
        mistaken = dice.pick(transfers)
        teller.send_back(mistaken, after(mistaken.date, 1))
    else:
        teller.receive(batch, day, owed, "folio" if invoice.credit else citing)
