"""Applies each deposit to the invoices that it pays."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations

from traps.audit.documents import ContractTerms
from traps.audit.ledger import CENT, BankLine, LedgerInvoice, to_centavos


@dataclass
class Settlement:
    """Invoices that were paid together and the deposits that paid them, or one unpaid invoice."""

    bills: tuple[LedgerInvoice, ...]
    kept: Decimal
    lines: list[BankLine] = field(default_factory=list)

    @property
    def expected(self) -> Decimal:
        owed = sum((bill.owed for bill in self.bills), Decimal(0))
        return _less_fee(owed, self.kept) if self.lines else owed

    @property
    def received(self) -> Decimal:
        return sum((line.pesos for line in self.lines), Decimal(0))

    @property
    def gap(self) -> Decimal:
        """Received minus expected. Zero if an invoice in dollars was paid in full, at whatever rate."""
        billed = self.bills[0].dollars
        if billed and abs(sum(line.dollars or 0 for line in self.lines) - billed) <= CENT:
            return Decimal(0)
        return self.received - self.expected


def settle(
    bills: list[LedgerInvoice], lines: list[BankLine], terms: ContractTerms
) -> tuple[list[Settlement], list[BankLine]]:
    """One client's settlements, and the deposits that could not be matched to an invoice."""
    by_folio = {bill.id.rpartition("-")[2]: bill for bill in bills}
    by_uuid = {bill.uuid.partition("-")[0]: bill for bill in bills}
    by_amount: defaultdict[Decimal, list[LedgerInvoice]] = defaultdict(list)
    for bill in bills:
        by_amount[_less_fee(bill.owed, terms.kept)].append(bill)

    def only_bill_of(amount: Decimal) -> tuple[LedgerInvoice, ...]:
        return tuple(by_amount[amount]) if len(by_amount[amount]) == 1 else ()

    paid: defaultdict[tuple[LedgerInvoice, ...], list[BankLine]] = defaultdict(list)
    for line in lines:
        named = tuple(by_uuid[word] for word in line.concept.split() if word in by_uuid)
        numbered = tuple(by_folio[folio] for folio in re.findall(r"\d+", line.concept) if folio in by_folio)
        paid[named or numbered or only_bill_of(line.pesos)].append(line)
    unapplied = paid.pop((), [])
    # The two parts of a payment come close together, so the nearest pairs are tried first.
    for pair in sorted(combinations(unapplied, 2), key=lambda pair: pair[1].date - pair[0].date):
        if all(line in unapplied for line in pair) and (whole := only_bill_of(pair[0].pesos + pair[1].pesos)):
            paid[whole] += pair
            unapplied = [line for line in unapplied if line not in pair]

    settled = {bill for together in paid for bill in together}
    unpaid = [Settlement((bill,), terms.kept) for bill in bills if bill.owed and bill not in settled]
    return [*(Settlement(together, terms.kept, paid[together]) for together in paid), *unpaid], unapplied


def _less_fee(owed: Decimal, kept: Decimal) -> Decimal:
    return owed - to_centavos(owed * kept)
