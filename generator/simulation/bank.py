"""Posts movements to the firm's account."""

from datetime import date
from typing import Literal

from generator.books import Books, Company, IssuedInvoice, Movement
from generator.days import OPENING
from generator.money import PERCENT, PESO, rounded, times
from generator.randomness import SeededRandom

Citing = Literal["folio", "uuid", "nothing"]
"""How a transfer names the invoices that it pays."""


class BankAccount:
    def __init__(self, books: Books, rng: SeededRandom) -> None:
        self._books = books
        self._rng = rng
        self._first_number = books.rng.fork("movements").between(200_000, 700_000)
        self._numbers_a_day = max(400, len(books.invoices) // 5)

    def post(self, day: date, kind: str, pesos: int, invoices: tuple[IssuedInvoice, ...] = ()) -> Movement:
        movement = Movement(number=self._number(day), date=day, kind=kind, pesos=pesos, invoices=invoices)
        movement.reference = self._rng.digits(7)
        self._books.movements[movement.number] = movement
        for invoice in invoices:
            invoice.movements.append(movement)
        return movement

    def receive(
        self,
        invoices: tuple[IssuedInvoice, ...],
        day: date,
        pesos: int,
        citing: Citing = "folio",
        payer: Company | None = None,
    ) -> Movement:
        """A transfer that pays these invoices, from their client unless another payer is given."""
        client, words = invoices[0].client, self._books.wording.bank
        movement = self.post(day, "received", pesos, invoices)
        movement.company = payer or client.company
        movement.tracking = self._tracking_key(movement.company, day)
        if citing == "folio":
            ids = [invoice.id for invoice in invoices]
            folios = (number.rpartition("-")[2] for number in ids)
            movement.concept = client.citation.format(
                ids=" ".join(ids), folios=" ".join(folios), reference=movement.reference
            )
        elif citing == "uuid":
            movement.concept = words.uuid_citation.format(uuid=invoices[0].uuid.partition("-")[0])
        else:
            movement.concept = self._rng.pick(words.vague)
        return movement

    def send(
        self, payee: Company, day: date, pesos: int, concept: str, invoices: tuple[IssuedInvoice, ...] = ()
    ) -> None:
        movement = self.post(day, "sent", -pesos, invoices)
        movement.company, movement.concept = payee, concept
        movement.tracking = self._tracking_key(self._books.firm, day)

    def buying_rate(self, day: date) -> int:
        """What the bank pays for a dollar."""
        market = self._books.rates[day]
        return market - times(market, self._rng.between(PERCENT, 2 * PERCENT))

    def send_back(self, movement: Movement, day: date) -> None:
        movement.returned = True
        self.post(day, "returned", -movement.pesos, movement.invoices).tracking = movement.tracking

    def erase(self, movement: Movement) -> None:
        del self._books.movements[movement.number]
        for invoice in movement.invoices:
            invoice.movements.remove(movement)

    def two_parts(self, invoice: IssuedInvoice) -> tuple[int, int]:
        """A round sum and the rest, neither of which is the total of another of the client's invoices."""
        totals = {other.total for other in invoice.client.invoices}
        first = rounded(times(invoice.total, self._rng.between(35, 65) * PERCENT), 1000)
        while first in totals or invoice.total - first in totals:
            first += 100 * PESO
        return first, invoice.total - first

    def _tracking_key(self, sender: Company, day: date) -> str:
        return f"{sender.bank[:4]}{day:%y%m%d}{self._rng.digits(10)}"

    def _number(self, day: date) -> int:
        """A random, unused number that grows with the date. Gaps are normal, so a trap leaves no trace."""
        first = self._first_number + (day - OPENING).days * self._numbers_a_day
        while (number := first + self._rng.between(0, self._numbers_a_day - 1)) in self._books.movements:
            pass
        return number
