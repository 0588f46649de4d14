"""One invoice collected twice.

On hard books the second collection came in two parts, while an equal retainer was open and not yet due.
Matching by amount settles that one; only the UUID in their concept shows which invoice they paid.
"""

from typing import TYPE_CHECKING

from generator.books import IssuedInvoice
from generator.days import after
from generator.money import decimal, printed
from traps.key import Entry, Key
from traps.planter import Planter, first
from traps.trap import Clue, Finding, deposit_clue

if TYPE_CHECKING:
    from traps.audit.reconciliation import Audit

SAYS = {
    "en": "Invoice {id} to {client}, for {total}, was paid twice (deposits {deposits}). "
    "The second payment is owed back to the client.",
    "es": "La factura {id} de {client}, por {total}, se cobró dos veces (depósitos {deposits}). "
    "Hay que devolverle al cliente el segundo pago.",
}


class DuplicateTrap:
    summary = "One invoice was collected twice."
    twins: tuple[str, ...] = ("reversed", "split")

    def plant(self, planter: Planter) -> Entry:
        invoice = _pay_again_in_parts(planter) if planter.books.hard else _pay_again(planter)
        planter.claim(invoice.client)
        deposits = tuple(deposit.id for deposit in invoice.movements)
        return Entry(invoice=invoice.id, deposits=deposits, at_stake=decimal(invoice.total))

    def detect(self, audit: "Audit") -> list[Finding]:
        findings = []
        for paid in audit.settlements:
            if len(paid.lines) > 1 and paid.received == 2 * paid.expected:
                bill, deposits = paid.bills[0], tuple(line.id for line in paid.lines)
                text = SAYS[audit.language].format(
                    id=bill.id, client=bill.name, total=printed(bill.total), deposits=", ".join(deposits)
                )
                findings.append(Finding(Entry(invoice=bill.id, deposits=deposits), text))
        return findings

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        return [deposit_clue("one of the deposits", deposit, key) for deposit in entry.deposits]


def _pay_again(planter: Planter) -> IssuedInvoice:
    invoice = first(invoice for invoice in planter.lone_invoices() if not _open_equals(invoice))
    planter.account.receive(
        (invoice,), after(invoice.movements[0].date, planter.rng.between(3, 9)), invoice.total
    )
    return invoice


def _pay_again_in_parts(planter: Planter) -> IssuedInvoice:
    latest_first = sorted(planter.lone_invoices(), key=lambda invoice: invoice.date, reverse=True)
    invoice, equal = first(
        (invoice, equal) for invoice in latest_first for equal in _open_equals(invoice) if not equal.project
    )
    day = max(equal.date, invoice.movements[0].date)
    for pesos in planter.account.two_parts(invoice):
        day = after(day, planter.rng.between(4, 8))
        planter.account.receive((invoice,), day, pesos, "uuid")
    return invoice


def _open_equals(invoice: IssuedInvoice) -> list[IssuedInvoice]:
    """The client's unpaid invoices of the same amount."""
    return [other for other in invoice.client.invoices if other.owed == invoice.total and not other.movements]
