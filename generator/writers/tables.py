"""The CSV files."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from generator.books import Books, CreditNote, IssuedInvoice, Movement
from generator.days import OPENING
from generator.money import WHOLE, decimal, decimal_rate, printed, with_iva
from generator.wording import Table

Row = Mapping[str, object]
BANK_DATE = "%d/%m/%Y"


def tables(books: Books) -> dict[str, bytes]:
    layout = books.wording.tables
    files = _csv(layout.invoices, map(_invoice, books.invoices))
    if not books.hard:
        return files | _csv(layout.statement, (_plain_line(books, *line) for line in _running(books)))
    credited = sorted(((i.credit, i) for i in books.invoices if i.credit), key=lambda pair: pair[0].id)
    rates = ({"date": day, "rate": decimal_rate(rate)} for day, rate in books.rates.items())
    return (
        files
        | _csv(layout.export, (_exported_line(books, *line) for line in _running(books)), _preamble(books))
        | _csv(layout.credit_notes, (_credit_note(*pair) for pair in credited))
        | _csv(layout.cfdi, sorted(_receipts(books), key=lambda row: (row["date"], row["uuid"])))
        | _csv(layout.rates, rates)
    )


def _csv(table: Table, rows: Iterable[Row], preamble: Sequence[str] = ()) -> dict[str, bytes]:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([line] for line in preamble)
    writer.writerow(table.columns.values())
    writer.writerows([row[field] for field in table.columns] for row in rows)
    # Without the byte-order mark, Excel garbles the accents.
    return {table.file: text.getvalue().encode("utf-8-sig")}


def _receipt(receipt: IssuedInvoice | CreditNote) -> dict[str, object]:
    total = with_iva(receipt.subtotal)
    return {
        "id": receipt.id,
        "uuid": receipt.uuid,
        "date": receipt.date,
        "subtotal": decimal(receipt.subtotal),
        "iva": decimal(total - receipt.subtotal),
        "total": decimal(total),
    }


def _invoice(invoice: IssuedInvoice) -> Row:
    client = invoice.client
    return _receipt(invoice) | {
        "due": invoice.due,
        "client": client.id,
        "name": client.company.name,
        "rfc": client.company.rfc,
        "concept": invoice.concept,
    }


def _credit_note(note: CreditNote, invoice: IssuedInvoice) -> Row:
    return _receipt(note) | {"invoice": invoice.id, "reason": note.reason}


def _receipts(books: Books) -> Iterator[Row]:
    """Every invoice and credit note, as the tax authority knows it."""
    words = books.wording.billing

    def status_row(
        receipt: IssuedInvoice | CreditNote, kind: str, cancelled: date | None
    ) -> dict[str, object]:
        status = words.cancelled if cancelled else words.valid
        return _receipt(receipt) | {"kind": kind, "status": status, "cancelled": cancelled}

    for invoice in books.invoices:
        rfc, new = invoice.client.company.rfc, invoice.replacement
        row = status_row(invoice, words.invoice, new.date if new else None)
        yield row | {"rfc": rfc, "replacement": new and new.uuid}
        if note := invoice.credit:
            yield status_row(note, words.credit_note, note.cancelled) | {"rfc": rfc, "replacement": None}


def _running(books: Books) -> Iterator[tuple[Movement, int]]:
    balance = books.opening_balance
    for movement in books.statement():
        balance += movement.pesos
        yield movement, balance


def _plain_line(books: Books, movement: Movement, balance: int) -> Row:
    figure, company = decimal(books.figure(movement)), movement.company
    return {
        "id": movement.id,
        "date": movement.date,
        "description": books.wording.bank.descriptions[movement.kind],
        "name": company and company.bank_name,
        "rfc": company and company.rfc,
        "concept": movement.concept,
        "deposit": figure if figure > 0 else None,
        "withdrawal": -figure if figure < 0 else None,
        "currency": "USD" if movement.dollars else "MXN",
        "rate": decimal_rate(movement.rate or WHOLE),
        "balance": decimal(balance),
    }


def _preamble(books: Books) -> list[str]:
    firm = books.firm
    period = {"opening": OPENING.strftime(BANK_DATE), "closing": books.closing.strftime(BANK_DATE)}
    return [
        line.format(bank=firm.bank, clabe=firm.clabe, name=firm.bank_name, **period)
        for line in books.wording.bank.preamble
    ]


def _exported_line(books: Books, movement: Movement, balance: int) -> Row:
    pesos = decimal(movement.pesos)
    return {
        "id": movement.id,
        "date": movement.date.strftime(BANK_DATE),
        "reference": movement.reference,
        "description": books.wording.bank.descriptions[movement.kind],
        "deposit": printed(pesos) if pesos > 0 else "-",
        "withdrawal": printed(-pesos) if pesos < 0 else "-",
        "balance": printed(decimal(balance)),
        "detail": _detail(books, movement),
    }


def _detail(books: Books, movement: Movement) -> str:
    bank, party = books.wording.bank, movement.company
    if movement.kind == "returned":
        return bank.details["returned"].format(tracking=movement.tracking)
    if not (party and movement.tracking):
        description = bank.descriptions[movement.kind]
        return bank.details["other"].format(description=description, reference=movement.reference)
    return bank.details["wire" if movement.dollars else movement.kind].format(
        bank=party.bank,
        name=party.bank_name,
        clabe=party.clabe,
        rfc=party.rfc,
        concept=movement.concept,
        tracking=movement.tracking,
        dollars=decimal(movement.dollars or 0),
        rate=decimal_rate(movement.rate or WHOLE),
    )
