"""Reads the CSV files."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

import pandas as pd

from generator.text import fold
from generator.wording import Table
from traps.audit.reader import WorkspaceReader

CENT = Decimal("0.01")


@dataclass(slots=True, eq=False, kw_only=True)
class LedgerInvoice:
    """An invoice, as the files show it."""

    id: str
    uuid: str
    client: str
    name: str
    rfc: str
    date: datetime.date
    due: datetime.date
    concept: str
    subtotal: Decimal
    total: Decimal
    cancelled: bool
    replaced: bool
    credited: Decimal
    dollars: Decimal | None = None
    """Its total, if its contract has it billed in dollars."""

    @property
    def owed(self) -> Decimal:
        return Decimal(0) if self.cancelled else self.total - self.credited


@dataclass(slots=True, eq=False, kw_only=True)
class BankLine:
    """A movement of the bank account, as the statement shows it."""

    id: str
    date: datetime.date
    pesos: Decimal
    figure: Decimal
    """What the amount column shows, whatever its currency."""
    balance: Decimal
    name: str = ""
    rfc: str = ""
    concept: str = ""
    tracking: str = ""
    dollars: Decimal | None = None


@dataclass(frozen=True)
class Ledger:
    bills: list[LedgerInvoice]
    lines: list[BankLine]
    rates: dict[datetime.date, Decimal]
    files: list[str]


def to_centavos(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def read_ledger(reader: WorkspaceReader) -> Ledger:
    tables = reader.wording.tables
    files = [tables.invoices.file, tables.statement.file]
    if not (reader.folder / tables.cfdi.file).is_file():
        return Ledger(list(_bills(reader, {}, [])), list(_plain_lines(reader)), {}, files)
    files += [tables.credit_notes.file, tables.cfdi.file, tables.rates.file]
    tax_status = {row.uuid: row for row in _rows(reader, tables.cfdi)}
    bills = _bills(reader, tax_status, list(_rows(reader, tables.credit_notes)))
    rates = {datetime.date.fromisoformat(row.date): Decimal(row.rate) for row in _rows(reader, tables.rates)}
    return Ledger(list(bills), list(_exported_lines(reader)), rates, files)


def _rows(reader: WorkspaceReader, table: Table, preamble: int = 0) -> Iterator[Any]:
    """Each row's cells as text, under the names of their fields."""
    frame = pd.read_csv(
        reader.folder / table.file, skiprows=preamble, dtype=object, na_filter=False, encoding="utf-8-sig"
    )
    fields = {heading: field for field, heading in table.columns.items()}
    return iter(frame.rename(columns=fields).itertuples(index=False))


def _amount(cell: str) -> Decimal:
    """The bank leaves an unused column empty, or puts a dash in it."""
    return Decimal(0 if cell in ("", "-") else cell.replace(",", "").replace("$", ""))


def _bills(
    reader: WorkspaceReader, tax_status: dict[str, Any], credit_notes: list[Any]
) -> Iterator[LedgerInvoice]:
    cancelled = {uuid for uuid, row in tax_status.items() if row.status == reader.wording.billing.cancelled}
    credits = {note.invoice: _amount(note.total) for note in credit_notes if note.uuid not in cancelled}
    for row in _rows(reader, reader.wording.tables.invoices):
        yield LedgerInvoice(
            id=row.id,
            uuid=row.uuid,
            client=row.client,
            name=row.name,
            rfc=row.rfc,
            date=datetime.date.fromisoformat(row.date),
            due=datetime.date.fromisoformat(row.due),
            concept=row.concept,
            subtotal=_amount(row.subtotal),
            total=_amount(row.total),
            cancelled=row.uuid in cancelled,
            replaced=row.uuid in cancelled and tax_status[row.uuid].replacement in tax_status,
            credited=credits.get(row.id, Decimal(0)),
        )


def _plain_lines(reader: WorkspaceReader) -> Iterator[BankLine]:
    for row in _rows(reader, reader.wording.tables.statement):
        figure = _amount(row.deposit) - _amount(row.withdrawal)
        yield BankLine(
            id=row.id,
            date=datetime.date.fromisoformat(row.date),
            pesos=to_centavos(figure * Decimal(row.rate)),
            figure=figure,
            balance=_amount(row.balance),
            name=row.name,
            rfc=row.rfc if row.concept else "",  # the firm's own transfers have no reference
            concept=row.concept,
            dollars=figure if row.currency == "USD" else None,
        )


def _exported_lines(reader: WorkspaceReader) -> Iterator[BankLine]:
    for row in _rows(reader, reader.wording.tables.export, len(reader.wording.bank.preamble)):
        day, month, year = map(int, row.date.split("/"))
        pesos = _amount(row.deposit) - _amount(row.withdrawal)
        when, balance = datetime.date(year, month, day), _amount(row.balance)
        line = BankLine(id=row.id, date=when, pesos=pesos, figure=pesos, balance=balance)
        if transfer := reader.search("transfer", fold(row.detail)):
            *parts, dollars = (part.upper() for part in transfer.groups(""))
            line.name, line.rfc, line.concept, line.tracking = parts
            line.dollars = Decimal(dollars) if dollars else None
        yield line
