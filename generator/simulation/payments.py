"""The clients pay: every invoice that falls due within the period is settled to the centavo."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta

from generator.books import Books, FirmClient, IssuedInvoice
from generator.days import after, before
from generator.money import times
from generator.randomness import SeededRandom
from generator.simulation.bank import BankAccount, Citing

QUICKEST = 7
"""Days from an invoice to its payment, at the least."""
LARGEST_BATCH = 3


def collect(books: Books) -> None:
    rng = books.rng.fork("payments")
    account = BankAccount(books, rng)
    for client in books.clients:
        totals = Counter(invoice.total for invoice in client.invoices)
        for batch in _batches(books, client, rng):
            if day := _payday(books, batch, rng):
                # A transfer may omit the invoice's number only if the amount alone identifies the invoice.
                evident = books.hard and len(batch) == 1 and totals[batch[0].total] == 1
                _pay(batch, day, account, rng, hard=books.hard, evident=evident)


def _batches(books: Books, client: FirmClient, rng: SeededRandom) -> Iterator[tuple[IssuedInvoice, ...]]:
    """The invoices that each payment covers."""
    arrangement = client.contract.arrangement
    habit = 100 if arrangement == "stated_fee" else 30 if books.hard and not arrangement else 0
    batch: list[IssuedInvoice] = []
    for invoice in client.invoices:
        if invoice.complication:
            if invoice.owed:
                yield (invoice,)
            continue
        in_time = batch and invoice.date + timedelta(QUICKEST) <= batch[0].due
        if batch and not (in_time and len(batch) < LARGEST_BATCH and rng.chance(habit)):
            yield tuple(batch)
            batch = []
        batch.append(invoice)
    if batch:
        yield tuple(batch)


def _payday(books: Books, batch: tuple[IssuedInvoice, ...], rng: SeededRandom) -> date | None:
    """None if the payment comes after closing."""
    issued, due = batch[-1].date, batch[0].due
    day = before(issued + timedelta(rng.between(QUICKEST, (due - issued).days)))
    return day if day <= books.closing else None


def _pay(
    batch: tuple[IssuedInvoice, ...],
    day: date,
    account: BankAccount,
    rng: SeededRandom,
    *,
    hard: bool,
    evident: bool,
) -> None:
    invoice, contract = batch[0], batch[0].client.contract
    owed = sum(invoice.owed for invoice in batch)
    citing: Citing = "nothing" if evident and rng.chance(45) else "folio"
    if invoice.dollars:
        rate = account.buying_rate(day)
        wire = account.receive(batch, day, times(invoice.dollars, rate))
        wire.dollars, wire.rate, wire.allowance = invoice.dollars, rate, owed - wire.pesos
    elif contract.kept:
        fee = times(owed, contract.kept)
        account.receive(batch, day, owed - fee).allowance = fee
    elif contract.parent and invoice.project:
        account.receive(batch, day, owed, "nothing" if evident else "folio", contract.parent)
    elif invoice.complication == "split":
        citing = "uuid" if hard and rng.chance(30) else citing
        first, rest = account.two_parts(invoice)
        account.receive(batch, day, first, citing)
        account.receive(batch, after(day, rng.between(3, 10)), rest, citing)
    elif invoice.complication == "reversed":
        transfers = [account.receive(batch, after(day, wait), owed) for wait in (0, rng.between(5, 8))]
        mistaken = rng.pick(transfers)
        account.send_back(mistaken, after(mistaken.date, 1))
    else:
        account.receive(batch, day, owed, "folio" if invoice.credit else citing)
