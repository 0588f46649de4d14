"""Reads a workspace and reconciles it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

from generator.text import decode, fold
from generator.wording import Wording
from traps.audit.documents import ContractTerms, Documents, read_documents
from traps.audit.ledger import BankLine, Ledger, LedgerInvoice, read_ledger, to_centavos
from traps.audit.matching import Settlement, settle
from traps.audit.reader import IllegibleError, WorkspaceReader
from traps.key import Totals


@dataclass(frozen=True, kw_only=True)
class Audit:
    wording: Wording
    closing: date
    ledger: Ledger
    documents: Documents
    settlements: list[Settlement]
    unapplied: list[BankLine]
    """Transfers that could not be applied to an invoice."""

    @property
    def language(self) -> str:
        return self.wording.language

    @property
    def totals(self) -> Totals:
        billed = sum((bill.owed for bill in self.ledger.bills), Decimal(0))
        outstanding = sum((-s.gap for s in self.settlements if s.gap < 0), Decimal(0))
        return Totals(billed, billed - outstanding, outstanding)


def audit_of(folder: Path, pdf_files: Collection[str] = ()) -> Audit:
    """Reads only the given `pdf_files`, or by default every PDF in the contracts folder."""
    reader = WorkspaceReader(folder)
    note = reader.wording.note.file
    closing = reader.find("closing", fold(decode((folder / note).read_bytes())), note)[1]
    ledger = read_ledger(reader)
    bills: defaultdict[str, list[LedgerInvoice]] = defaultdict(list)
    for bill in ledger.bills:
        bills[bill.name].append(bill)
    documents = read_documents(reader, pdf_files or reader.pdf_files(), bills)

    transfers, unapplied = _unreturned_transfers(ledger)
    settlements = []
    for name, own in bills.items():
        if not (terms := documents.contracts.get(name)):
            raise IllegibleError(f"No contract with {name} can be read.")
        _price_in_dollars(own, terms, ledger, reader.wording)
        lines = transfers.pop(own[0].rfc, []) + transfers.pop(terms.parent_rfc or "", [])
        settled, left_over = settle(own, sorted(lines, key=lambda line: line.date), terms)
        settlements += settled
        unapplied += left_over
    return Audit(
        wording=reader.wording,
        closing=reader.date_in(closing, note),
        ledger=ledger,
        documents=documents,
        settlements=sorted(settlements, key=lambda settlement: settlement.bills[0].id),
        unapplied=unapplied + [line for lines in transfers.values() for line in lines],
    )


def is_retainer(bill: LedgerInvoice, wording: Wording) -> bool:
    month = wording.months[bill.date.month - 1]
    return bill.concept == wording.billing.retainer.format(month=month, year=bill.date.year)


def _unreturned_transfers(ledger: Ledger) -> tuple[dict[str, list[BankLine]], list[BankLine]]:
    """The transfers that were not returned, by their payer's RFC; and the returns that match no transfer."""
    clients = {bill.rfc for bill in ledger.bills}
    returns = {}
    for line in ledger.lines:
        # The bank returns a transfer under its tracking key. A refund gives that key in its concept.
        if line.pesos < 0 and line.tracking and (not line.rfc or line.rfc in clients):
            returns[line.concept.rpartition(" ")[2] or line.tracking, -line.pesos] = line
    transfers: defaultdict[str, list[BankLine]] = defaultdict(list)
    for line in ledger.lines:
        if line.rfc and line.pesos > 0 and not returns.pop((line.tracking, line.pesos), None):
            transfers[line.rfc].append(line)
    return transfers, list(returns.values())


def _price_in_dollars(
    bills: list[LedgerInvoice], terms: ContractTerms, ledger: Ledger, wording: Wording
) -> None:
    for bill in bills:
        if terms.retainer_in_dollars if is_retainer(bill, wording) else terms.projects_in_dollars:
            bill.dollars = to_centavos(bill.total / ledger.rates[bill.date])
