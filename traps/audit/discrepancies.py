"""Whatever does not add up in a workspace, and no trap accounts for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

from stdnum.mx import rfc

from generator.days import is_business_day
from traps.audit.documents import Terms
from traps.audit.ledger import Bill, to_centavos
from traps.audit.reconciliation import Audit, is_retainer
from traps.trap import Finding

WITH_IVA = Decimal("1.16")


class LooseEnd(NamedTuple):
    record: str
    problem: str


def loose_ends(audit: Audit, findings: Sequence[Finding]) -> list[LooseEnd]:
    explained = {record for finding in findings for record in finding.entry.records}
    caused = {
        LooseEnd(record, problem)
        for finding in findings
        for record, problem in product(finding.entry.records, finding.causes)
    }
    ends = [*_in_the_bank(audit), *_in_the_invoices(audit), *_in_the_papers(audit)]
    for paid in audit.settlements:
        bill = paid.bills[0]
        if paid.gap and (paid.lines or bill.due <= audit.closing) and bill.id not in explained:
            ends.append(LooseEnd(bill.id, f"was paid {paid.received:,}, not {paid.expected:,}"))
        ends += [LooseEnd(line.id, "came before its invoice") for line in paid.lines if line.date < bill.date]
    retainers: defaultdict[str, list[Bill]] = defaultdict(list)
    for bill in audit.ledger.bills:
        if is_retainer(bill, audit.wording) and bill.owed:
            retainers[bill.name].append(bill)
    for terms in audit.papers.contracts.values():
        ends += _in_the_retainers(audit, terms, retainers[terms.name], explained)
    return [end for end in ends if end not in caused]


def _in_the_bank(audit: Audit) -> Iterator[LooseEnd]:
    for previous, line in pairwise(audit.ledger.lines):
        if previous.balance + line.pesos != line.balance:
            yield LooseEnd(line.id, "breaks the running balance")
    for line in audit.ledger.lines:
        if line.balance < 0:
            yield LooseEnd(line.id, "overdraws the account")
        if not is_business_day(line.date) or line.date > audit.closing:
            yield LooseEnd(line.id, "is not dated on a business day of the period")
    for line in audit.strays:
        yield LooseEnd(line.id, "cannot be applied to one invoice")


def _in_the_invoices(audit: Audit) -> Iterator[LooseEnd]:
    for bill in audit.ledger.bills:
        terms = audit.papers.contracts[bill.name]
        if to_centavos(bill.subtotal * WITH_IVA) != bill.total:
            yield LooseEnd(bill.id, "has the wrong IVA")
        if (bill.due - bill.date).days != terms.days:
            yield LooseEnd(bill.id, "is not due when its contract says")
        if not terms.start <= bill.date <= min(terms.end, audit.closing):
            yield LooseEnd(bill.id, "is outside its contract's term")
        if bill.cancelled and not bill.replaced:
            yield LooseEnd(bill.id, "was cancelled and never issued again")
    for client, number in {bill.client: bill.rfc for bill in audit.ledger.bills}.items():
        if not rfc.is_valid(number, validate_check_digits=True):
            yield LooseEnd(client, "has an RFC that is not valid")


def _in_the_papers(audit: Audit) -> Iterator[LooseEnd]:
    papers = audit.papers
    for agreement in (*papers.contracts.values(), *papers.amendments):
        if agreement.signatures < 2 and not agreement.paper.scanned:
            yield LooseEnd(agreement.id, "lacks a signature")
    for terms in papers.contracts.values():
        if terms.signed > terms.start:
            yield LooseEnd(terms.id, "was signed after it began")
    for change in papers.amendments:
        terms = papers.contracts[change.name]
        if change.old_fee != terms.fee or not terms.signed < change.signed <= change.effective:
            yield LooseEnd(change.id, "does not fit its contract")
    for copy in papers.copies:
        if copy != papers.contracts[copy.name]:
            yield LooseEnd(copy.paper.file, "differs from the contract of which it is a copy")


def _in_the_retainers(
    audit: Audit, terms: Terms, bills: list[Bill], explained: set[str]
) -> Iterator[LooseEnd]:
    months = Counter(bill.date.month for bill in bills)
    if months != Counter(range(terms.start.month, audit.closing.month + 1)):
        yield LooseEnd(terms.id, "was not billed once for each month")
    change = next((change for change in audit.papers.amendments if change.name == terms.name), None)
    for bill in bills:
        fees = [terms.fee]
        if change and bill.date >= change.effective:
            # Under an amendment that was found to be faulty, either fee has its reason.
            fees = [change.fee, terms.fee] if change.id in explained else [change.fee]
        if to_centavos(bill.dollars / WITH_IVA if bill.dollars else bill.subtotal) not in fees:
            yield LooseEnd(bill.id, "is not at its contract's fee")
