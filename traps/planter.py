"""The books while traps are planted in them. Each trap gets clients of its own, so none share a record."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TypeVar

from generator.books import Arrangement, Books, Client, Invoice, Story
from generator.simulation.bank import Teller

T = TypeVar("T")

CLEAR_OF_CLOSING = timedelta(25)
"""An invoice that fell due later than this before closing could pass for a matter of cut-off."""


class NoRoom(Exception):
    """These books have no record that suits a trap. Others are drawn."""


class Site:
    def __init__(self, books: Books) -> None:
        self.books = books
        self.dice = books.dice.fork("traps")
        self.teller = Teller(books, self.dice)
        self._claimed: set[Client] = set()

    def clients(self, arrangement: Arrangement | None = None) -> list[Client]:
        """Those that no trap has claimed, in random order."""
        return self.dice.shuffled(
            client
            for client in self.books.clients
            if client.contract.arrangement == arrangement
            and not (client in self._claimed or client.namesake or client.contract.copy)
        )

    def invoices(self, story: Story | None = None, arrangement: Arrangement | None = None) -> list[Invoice]:
        """Paid invoices of unclaimed clients that fell due well before closing, in random order."""
        last_due = self.books.closing - CLEAR_OF_CLOSING
        return self.dice.shuffled(
            invoice
            for client in self.clients(arrangement)
            for invoice in client.invoices
            if invoice.story == story and invoice.movements and invoice.due <= last_due
        )

    def lone_invoices(self) -> list[Invoice]:
        """Those of `invoices` that one transfer paid, and nothing else with them."""
        return [invoice for invoice in self.invoices() if len(invoice.movements[0].invoices) == 1]

    def claim(self, client: Client) -> None:
        self._claimed.add(client)


def first(candidates: Iterable[T]) -> T:
    for candidate in candidates:
        return candidate
    raise NoRoom
