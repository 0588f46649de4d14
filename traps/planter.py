"""Offers each trap records to change. Each trap gets clients of its own, so that no two share a record."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TypeVar

from generator.books import Arrangement, Books, Complication, FirmClient, IssuedInvoice
from generator.simulation.bank import BankAccount

T = TypeVar("T")

CLEAR_OF_CLOSING = timedelta(25)
"""Traps use invoices due at least this long before closing, so that none looks merely a bit late."""


class NoSuitableRecord(Exception):
    """These books have no record that suits a trap, so `plant` generates another set."""


class Planter:
    def __init__(self, books: Books) -> None:
        self.books = books
        self.rng = books.rng.fork("traps")
        self.account = BankAccount(books, self.rng)
        self._claimed: set[FirmClient] = set()

    def clients(self, arrangement: Arrangement | None = None) -> list[FirmClient]:
        """The clients that no trap has claimed, in random order."""
        return self.rng.shuffled(
            client
            for client in self.books.clients
            if client.contract.arrangement == arrangement
            and not (client in self._claimed or client.namesake or client.contract.copy)
        )

    def invoices(
        self, complication: Complication | None = None, arrangement: Arrangement | None = None
    ) -> list[IssuedInvoice]:
        """Paid invoices of unclaimed clients that fell due well before closing, in random order."""
        last_due = self.books.closing - CLEAR_OF_CLOSING
        return self.rng.shuffled(
            invoice
            for client in self.clients(arrangement)
            for invoice in client.invoices
            if invoice.complication == complication and invoice.movements and invoice.due <= last_due
        )

    def lone_invoices(self) -> list[IssuedInvoice]:
        """The same as `invoices`, but only those paid by a transfer that paid no other invoice."""
        return [invoice for invoice in self.invoices() if len(invoice.movements[0].invoices) == 1]

    def claim(self, client: FirmClient) -> None:
        self._claimed.add(client)


def first(candidates: Iterable[T]) -> T:
    for candidate in candidates:
        return candidate
    raise NoSuitableRecord
