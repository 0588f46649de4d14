"""Writes the workspace."""

import os
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, time
from pathlib import Path

from generator.books import Books, FirmClient
from generator.days import OPENING, after
from generator.money import decimal, printed
from generator.writers.contract_text import draft_amendment, draft_contract
from generator.writers.pdf import typeset
from generator.writers.scanner import scan
from generator.writers.tables import BANK_DATE, tables


def files_of(books: Books) -> dict[str, bytes]:
    """Every file's content, by its path in the workspace, in alphabetical order."""
    documents = dict(pair for client in books.clients for pair in _documents(books, client))
    files = {books.wording.note.file: _note(books).encode()} | tables(books) | documents
    return dict(sorted(files.items()))


def save(files: Mapping[str, bytes], folder: Path, closing: date) -> None:
    """Writes the files with one modification time, so that none stands out."""
    moment = datetime.combine(closing, time(23), UTC).timestamp()
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        os.utime(path, (moment, moment))


def _note(books: Books) -> str:
    wording, firm, layout = books.wording, books.firm, books.wording.tables
    listing = (wording.note.hard if books.hard else wording.note.classic).format(
        invoices=layout.invoices.file,
        statement=layout.statement.file,
        credit_notes=layout.credit_notes.file,
        cfdi=layout.cfdi.file,
        rates=layout.rates.file,
    )
    return wording.note.text.format(
        firm=firm.name,
        rfc=firm.rfc,
        clabe=firm.clabe,
        opening=wording.long_date(OPENING),
        closing=wording.long_date(books.closing),
        balance=printed(decimal(books.opening_balance)),
        files=listing,
    )


def _documents(books: Books, client: FirmClient) -> Iterator[tuple[str, bytes]]:
    legal, contract = books.wording.legal, client.contract
    pdf = typeset(draft_contract(books, client), legal.page)
    stamp = f"{legal.stamp}\n{after(contract.signed, 1).strftime(BANK_DATE)}" if books.hard else None
    rng = books.rng.fork(f"scan of {contract.id}")
    yield contract.file, scan(pdf, rng, stamp) if contract.scanned else pdf
    if contract.copy:
        yield contract.copy, scan(pdf, rng, stamp)
    if amendment := contract.amendment:
        yield amendment.file, typeset(draft_amendment(books, client, amendment), legal.page, roomy=books.hard)
