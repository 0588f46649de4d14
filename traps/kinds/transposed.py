"""One deposit with two adjacent digits swapped.

On hard books it pays several invoices, for a client whose every payment is short by a lawful fee.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from generator.money import PESO, decimal, printed
from traps.key import Entry, Key
from traps.planter import Planter, first
from traps.trap import Clue, Finding, deposit_clue, in_crm

if TYPE_CHECKING:
    from traps.audit.reconciliation import Audit

SAYS = {
    "en": "Deposit {id} from {client}, for {invoices}, was {received} when it should have been {expected}. "
    "The difference of {gap} is an error: two digits were transposed.",
    "es": "El depósito {id} de {client}, para {invoices}, fue de {received} y debía ser de {expected}. "
    "La diferencia de {gap} es un error: hay dos dígitos invertidos.",
}


class TransposedTrap:
    summary = "One deposit has two adjacent digits swapped."
    twins: tuple[str, ...] = ("stated_fee",)

    def plant(self, planter: Planter) -> Entry:
        hard = planter.books.hard
        invoices = planter.invoices(arrangement="stated_fee") if hard else planter.lone_invoices()
        totals = {invoice.total for invoice in planter.books.invoices}
        deposit, wrong = first(
            (deposit, wrong)
            for deposit in (invoice.movements[0] for invoice in invoices)
            if not hard or len(deposit.invoices) > 1
            for wrong in planter.rng.shuffled(_swaps(deposit.pesos))
            if _suits(deposit.pesos - wrong, hard=hard) and wrong not in totals
        )
        planter.claim(deposit.invoices[0].client)
        gap, deposit.pesos = abs(deposit.pesos - wrong), wrong
        return _entry(deposit.id, [invoice.id for invoice in deposit.invoices], at_stake=decimal(gap))

    def detect(self, audit: "Audit") -> list[Finding]:
        findings = []
        for paid in audit.settlements:
            received, expected = int(paid.received * PESO), int(paid.expected * PESO)
            if len(paid.lines) == 1 and paid.gap and received in _swaps(expected):
                invoices = [bill.id for bill in paid.bills]
                text = SAYS[audit.language].format(
                    id=paid.lines[0].id,
                    client=paid.bills[0].name,
                    invoices=", ".join(invoices),
                    received=printed(paid.received),
                    expected=printed(paid.expected),
                    gap=printed(abs(paid.gap)),
                )
                findings.append(Finding(_entry(paid.lines[0].id, invoices), text))
        return findings

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        invoices = (invoice for invoice in (entry.invoice, *entry.invoices) if invoice)
        return [deposit_clue("the deposit", entry.deposit, key), in_crm("its invoice", key, *invoices)]


def _entry(deposit: str, invoices: list[str], at_stake: Decimal | None = None) -> Entry:
    if len(invoices) == 1:
        return Entry(deposit=deposit, invoice=invoices[0], at_stake=at_stake)
    return Entry(deposit=deposit, invoices=tuple(invoices), at_stake=at_stake)


def _suits(shortfall: int, *, hard: bool) -> bool:
    """Too large to be rounding. On hard books, also small enough to pass for part of the fee."""
    if hard:
        return 45 * PESO <= shortfall < 300 * PESO
    return 90 * PESO <= abs(shortfall) < 9_000 * PESO


def _swaps(centavos: int) -> Iterator[int]:
    """Every amount made by swapping two adjacent digits. The first digit stays in place."""
    digits = str(centavos)
    for place in range(1, len(digits) - 1):
        yield int(digits[:place] + digits[place + 1] + digits[place] + digits[place + 2 :])
