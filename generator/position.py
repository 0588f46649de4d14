"""What the books amount to at closing, and which sound records look wrong."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from generator.books import Books, IssuedInvoice


def billed(books: Books) -> int:
    return sum(invoice.owed for invoice in books.invoices)


def outstanding(books: Books) -> int:
    """An overpayment of one invoice does not make up for another."""
    batches = {i.movements[0].invoices if i.movements else (i,) for i in books.invoices}
    return sum(
        max(0, sum(i.owed for i in batch) - sum(m.pesos + m.allowance for m in batch[0].movements))
        for batch in batches
    )


def copy_id(file: str) -> str:
    """A scanned copy has the same number as its original, so its id is its file name."""
    return PurePosixPath(file).stem


def lookalikes(books: Books, unsound: set[str]) -> dict[str, tuple[str, ...]]:
    """The ids of sound records that look wrong, by the reason that they are sound."""
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for reason, ids in _lookalikes(books):
        if unsound.isdisjoint(ids):
            found[reason].update(dict.fromkeys(ids))
    return {reason: tuple(found[reason]) for reason in sorted(found)}


def _lookalikes(books: Books) -> Iterator[tuple[str, list[str]]]:
    for invoice in books.invoices:
        for reason in _reasons(books, invoice):
            yield reason, [invoice.id, *(movement.id for movement in invoice.movements)]
    for client in books.clients:
        contract = client.contract
        if client.namesake:
            yield "near_name", [client.id]
        if contract.amendment:
            yield "valid_amendment", [contract.amendment.id]
        if contract.copy:
            yield "scanned_copy", [copy_id(contract.copy), contract.id]


def _reasons(books: Books, invoice: IssuedInvoice) -> Iterator[str]:
    contract = invoice.client.contract
    if invoice.complication:
        yield "credit" if invoice.complication == "discount" else invoice.complication
    if invoice.dollars:
        yield "dollar_contract"
    if not invoice.movements:
        if invoice.owed and invoice.due > books.closing:
            yield "not_yet_due"
        return
    payment = invoice.movements[0]
    if len(payment.invoices) > 1:
        yield "batch"
    if contract.kept:
        yield "stated_fee"
    if contract.parent and payment.company is contract.parent:
        yield "paid_by_parent"
