"""Three invoices, past due and never paid.

On hard books all seem settled. One has a credit note that was cancelled, and one a transfer that the bank
returned. The firm itself refunded the third's payment, among its transfers to suppliers.
"""

from itertools import product
from typing import TYPE_CHECKING

from generator.books import IssuedInvoice
from generator.days import after
from generator.money import PESO, decimal, printed
from traps.key import Entry, Key
from traps.planter import Planter, first
from traps.trap import Clue, Finding, in_bank, in_crm

if TYPE_CHECKING:
    from traps.audit.reconciliation import Audit

TOGETHER = range(94_000 * PESO, 106_000 * PESO)
SAYS = {
    "en": "Invoice {id} to {client}, for {owed}, fell due on {due} and is still unpaid.",
    "es": "La factura {id} de {client}, por {owed}, venció el {due} y sigue sin pagarse.",
}


class UncollectedTrap:
    summary = "Three invoices are past due and were never paid."
    twins: tuple[str, ...] = ("cancelled", "credit", "paid_by_parent")

    def plant(self, planter: Planter) -> Entry:
        lone = planter.lone_invoices()[:60]
        pools = [lone[0::3], lone[1::3], lone[2::3]]
        if planter.books.hard:
            pools = [planter.invoices("credit_cancelled"), planter.invoices("reversed"), lone]
        invoices = first(
            three
            for three in product(*pools)
            if sum(i.total for i in three) in TOGETHER and len({i.client for i in three}) == 3
        )
        for invoice in invoices:
            planter.claim(invoice.client)
            _undo_payment(planter, invoice)
        return Entry(
            invoices=tuple(sorted(invoice.id for invoice in invoices)),
            at_stake=decimal(sum(invoice.total for invoice in invoices)),
        )

    def detect(self, audit: "Audit") -> list[Finding]:
        unpaid = [s.bills[0] for s in audit.settlements if not s.lines and s.bills[0].due <= audit.closing]
        if not unpaid:
            return []
        sentences = [
            SAYS[audit.language].format(
                id=bill.id, client=bill.name, owed=printed(bill.owed), due=audit.wording.long_date(bill.due)
            )
            for bill in unpaid
        ]
        entry = Entry(invoices=tuple(bill.id for bill in unpaid))
        return [Finding(entry, " ".join(sentences))]

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        clients = {invoice.client for invoice in key.invoices if invoice.id in entry.invoices}
        deposits = (deposit.id for deposit in key.deposits if deposit.client in clients)
        invoices = [in_crm("an unpaid invoice", key, invoice) for invoice in entry.invoices]
        returns = [
            in_bank("a payment that went back", key, deposit.id, *deposit.aliases)
            for deposit in key.deposits
            if deposit.amount < 0 and not set(deposit.invoices).isdisjoint(entry.invoices)
        ]
        return [*invoices, in_bank("what those clients did pay", key, *deposits), *returns]


def _undo_payment(planter: Planter, invoice: IssuedInvoice) -> None:
    payment = first(m for m in invoice.movements if m.pesos > 0 and not m.returned)
    if planter.books.hard and not invoice.complication:
        concept = planter.books.wording.bank.refund.format(tracking=payment.tracking)
        day = after(payment.date, planter.rng.between(2, 6))
        planter.account.send(invoice.client.company, day, payment.pesos, concept, (invoice,))
    else:
        planter.account.erase(payment)
