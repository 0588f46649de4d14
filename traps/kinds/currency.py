"""One deposit in US dollars, for an invoice in pesos.

The dollars bought exactly the invoice's pesos. On classic books they stand in the amount column. On hard
books they show only in the wire's detail, and pay the retainer of a client whose projects, and only those,
are lawfully paid in dollars.
"""

from itertools import count
from typing import TYPE_CHECKING

from generator.money import decimal, in_dollars, printed, times
from traps.key import Entry, Key
from traps.planter import Planter, first
from traps.trap import Clue, Finding, deposit_clue, in_bank

if TYPE_CHECKING:
    from traps.audit.reconciliation import Audit

SAYS = {
    "en": "Deposit {id} from {client} came in US dollars (USD {dollars:,}), although invoice {invoice} was "
    "billed in pesos, for {total}. At the bank's rate it brought {pesos}.",
    "es": "El depósito {id} de {client} llegó en dólares (USD {dollars:,}), aunque la factura {invoice} se "
    "facturó en pesos, por {total}. Al tipo de cambio del banco fueron {pesos}.",
}


class CurrencyTrap:
    summary = "One deposit came in US dollars."
    twins: tuple[str, ...] = ("dollar_contract",)

    def plant(self, planter: Planter) -> Entry:
        if planter.books.hard:
            invoice = first(i for i in planter.invoices(arrangement="dollar_projects") if not i.project)
        else:
            invoice = first(planter.lone_invoices())
        planter.claim(invoice.client)
        wire = invoice.movements[0]
        rates = count(planter.account.buying_rate(wire.date))
        wire.rate = first(rate for rate in rates if times(in_dollars(wire.pesos, rate), rate) == wire.pesos)
        wire.dollars = in_dollars(wire.pesos, wire.rate)
        return Entry(invoice=invoice.id, deposit=wire.id, at_stake=decimal(invoice.total))

    def detect(self, audit: "Audit") -> list[Finding]:
        return [
            Finding(
                Entry(invoice=paid.bills[0].id, deposit=line.id),
                SAYS[audit.language].format(
                    id=line.id,
                    client=paid.bills[0].name,
                    dollars=line.dollars,
                    invoice=paid.bills[0].id,
                    total=printed(paid.expected),
                    pesos=printed(line.pesos),
                ),
            )
            for paid in audit.settlements
            for line in paid.lines
            if line.dollars and not paid.bills[0].dollars
        ]

    def evidence(self, entry: Entry, key: Key) -> list[Clue]:
        return [deposit_clue("the deposit", entry.deposit, key), in_bank("its currency", key, "USD")]
