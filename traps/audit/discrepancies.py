"""Finds the problems in a workspace that no trap explains."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

from stdnum.mx import rfc

from generator.days import is_business_day
from traps.audit.documents import ContractTerms
from traps.audit.ledger import LedgerInvoice, to_centavos
from traps.audit.reconciliation import Audit, is_retainer
from traps.trap import Finding

WITH_IVA = Decimal("1.16")


class Discrepancy(NamedTuple):
    record: str
    problem: str


def discrepancies(audit: Audit, findings: Sequence[Finding]) -> list[Discrepancy]:
    explained = {record for finding in findings for record in finding.entry.records}
    caused = {
        Discrepancy(record, problem)
        for finding in findings
        for record, problem in product(finding.entry.records, finding.causes)
    }
    problems = [*_in_the_bank(audit), *_in_the_invoices(audit), *_in_the_documents(audit)]
    for paid in audit.settlements:
        bill = paid.bills[0]
        if paid.gap and (paid.lines or bill.due <= audit.closing) and bill.id not in explained:
            problems.append(Discrepancy(bill.id, f"was paid {paid.received:,}, not {paid.expected:,}"))
        problems += [
            Discrepancy(line.id, "came before its invoice") for line in paid.lines if line.date < bill.date
        ]
    retainers: defaultdict[str, list[LedgerInvoice]] = defaultdict(list)
    for bill in audit.ledger.bills:
        if is_retainer(bill, audit.wording) and bill.owed:
            retainers[bill.name].append(bill)
    for terms in audit.documents.contracts.values():
        problems += _in_the_retainers(audit, terms, retainers[terms.name], explained)
    return [problem for problem in problems if problem not in caused]


def _in_the_bank(audit: Audit) -> Iterator[Discrepancy]:
    for previous, line in pairwise(audit.ledger.lines):
        if previous.balance + line.pesos != line.balance:
            yield Discrepancy(line.id, "breaks the running balance")
    for line in audit.ledger.lines:
        if line.balance < 0:
            yield Discrepancy(line.id, "overdraws the account")
        if not is_business_day(line.date) or line.date > audit.closing:
            yield Discrepancy(line.id, "is not dated on a business day of the period")
    for line in audit.unapplied:
        yield Discrepancy(line.id, "cannot be applied to one invoice")


def _in_the_invoices(audit: Audit) -> Iterator[Discrepancy]:
    for bill in audit.ledger.bills:
        terms = audit.documents.contracts[bill.name]
        if to_centavos(bill.subtotal * WITH_IVA) != bill.total:
            yield Discrepancy(bill.id, "has the wrong IVA")
        if (bill.due - bill.date).days != terms.days:
            yield Discrepancy(bill.id, "is not due when its contract says")
        if not terms.start <= bill.date <= min(terms.end, audit.closing):
            yield Discrepancy(bill.id, "is outside its contract's term")
        if bill.cancelled and not bill.replaced:
            yield Discrepancy(bill.id, "was cancelled and never issued again")
    for client, number in {bill.client: bill.rfc for bill in audit.ledger.bills}.items():
        if not rfc.is_valid(number, validate_check_digits=True):
            yield Discrepancy(client, "has an RFC that is not valid")


def _in_the_documents(audit: Audit) -> Iterator[Discrepancy]:
    documents = audit.documents
    for agreement in (*documents.contracts.values(), *documents.amendments):
        if agreement.signatures < 2 and not agreement.pdf.scanned:
            yield Discrepancy(agreement.id, "lacks a signature")
    for terms in documents.contracts.values():
        if terms.signed > terms.start:
            yield Discrepancy(terms.id, "was signed after it began")
    for change in documents.amendments:
        terms = documents.contracts[change.name]
        if change.old_fee != terms.fee or not terms.signed < change.signed <= change.effective:
            yield Discrepancy(change.id, "does not fit its contract")
    for copy in documents.copies:
        if copy != documents.contracts[copy.name]:
            yield Discrepancy(copy.pdf.file, "differs from the contract of which it is a copy")


def _in_the_retainers(
    audit: Audit, terms: ContractTerms, bills: list[LedgerInvoice], explained: set[str]
) -> Iterator[Discrepancy]:
    months = Counter(bill.date.month for bill in bills)
    if months != Counter(range(terms.start.month, audit.closing.month + 1)):
        yield Discrepancy(terms.id, "was not billed once for each month")
    change = next((change for change in audit.documents.amendments if change.name == terms.name), None)
    for bill in bills:
        fees = [terms.fee]
        if change and bill.date >= change.effective:
            # If the amendment is a trap, billing either the old fee or the new one is accepted.
            fees = [change.fee, terms.fee] if change.id in explained else [change.fee]
        if to_centavos(bill.dollars / WITH_IVA if bill.dollars else bill.subtotal) not in fees:
            yield Discrepancy(bill.id, "is not at its contract's fee")
