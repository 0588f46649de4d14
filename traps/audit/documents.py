"""Reads the contracts and amendments."""

import os
import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from rapidfuzz import fuzz

from generator.pdf_pages import page_texts
from generator.text import fold
from traps.audit.ocr import recognise
from traps.audit.reader import WorkspaceReader

PARTIES_WITHIN = 700
"""The client's name is within this many characters of a document's start."""


@dataclass(frozen=True, kw_only=True)
class Pdf:
    file: str
    text: str
    """With all white space collapsed to single spaces."""
    scanned: bool
    quantities: tuple[str, ...]
    """Each number that has a unit."""

    def says(self, words: str) -> bool:
        return fold(words) in fold(self.text)


@dataclass(frozen=True, kw_only=True)
class Agreement:
    id: str
    name: str
    """The client's, as the CRM has it."""
    pdf: Pdf = field(compare=False)
    signed: date
    signatures: int = field(compare=False)
    fee: Decimal


@dataclass(frozen=True, kw_only=True)
class ContractTerms(Agreement):
    """A contract's terms."""

    start: date
    end: date
    days: int
    kept: Decimal
    """The share of each payment that the client may keep."""
    parent_rfc: str | None
    retainer_in_dollars: bool
    projects_in_dollars: bool
    special: str = field(compare=False)
    early_exit: str | None = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class AmendmentTerms(Agreement):
    """An amendment's terms."""

    old_fee: Decimal
    effective: date


@dataclass(frozen=True)
class Documents:
    all: list[Pdf]
    contracts: dict[str, ContractTerms]
    """By the client's name."""
    copies: list[ContractTerms]
    """Scans of contracts that are also on file as text."""
    amendments: list[AmendmentTerms]


def read_documents(reader: WorkspaceReader, files: Collection[str], names: Collection[str]) -> Documents:
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # Tesseract takes a second on each scan
        documents = Documents(list(pool.map(partial(_read_pdf, reader), files)), {}, [], [])
    for pdf in sorted(documents.all, key=lambda pdf: pdf.scanned):
        agreement = _agreement(reader, pdf, names)
        if isinstance(agreement, AmendmentTerms):
            documents.amendments.append(agreement)
        elif agreement.name in documents.contracts:
            documents.copies.append(agreement)
        else:
            documents.contracts[agreement.name] = agreement
    return documents


def _read_pdf(reader: WorkspaceReader, file: str) -> Pdf:
    content = (reader.folder / file).read_bytes()
    text = " ".join(page_texts(content)).strip()
    words = " ".join((text or recognise(content, reader.cues["tesseract"])).split())
    quantities = tuple(re.findall(reader.cues["quantity"], words, re.IGNORECASE))
    return Pdf(file=file, text=words, scanned=not text, quantities=quantities)


def _agreement(reader: WorkspaceReader, pdf: Pdf, names: Collection[str]) -> ContractTerms | AmendmentTerms:
    text = fold(pdf.text)

    def find(cue: str) -> re.Match[str]:
        return reader.find(cue, text, pdf.file)

    def day(words: str) -> date:
        return reader.date_in(words, pdf.file)

    number, amends = find("number").groups("")
    shared: dict[str, Any] = {
        "id": f"{reader.wording.legal.prefix}-{number}{amends.upper()}",
        "name": max(names, key=lambda name: fuzz.partial_ratio(fold(name), text[:PARTIES_WITHIN])),
        "pdf": pdf,
        "signed": day(find("signed")[1]),
        "signatures": text.count(reader.cues["signature"]),
    }
    if amends:
        old_fee, fee = map(_pesos, find("change").groups())
        return AmendmentTerms(**shared, fee=fee, old_fee=old_fee, effective=day(find("effective")[1]))
    kept, parent = reader.search("kept", text), reader.search("parent", text)
    early_exit = reader.search("early_exit", pdf.text)
    all_in_dollars = bool(reader.search("dollars", text))
    return ContractTerms(
        **shared,
        fee=_pesos(find("fee")[1]),
        start=day(find("term")[1]),
        end=day(find("term")[2]),
        days=int(find("days")[1]),
        kept=Decimal(kept[1] if kept else 0) / 100,
        parent_rfc=parent[1].upper() if parent else None,
        retainer_in_dollars=all_in_dollars,
        projects_in_dollars=all_in_dollars or bool(reader.search("dollar_projects", text)),
        special=reader.find("special", pdf.text, pdf.file)[1],
        early_exit=early_exit[1] if early_exit else None,
    )


def _pesos(figure: str) -> Decimal:
    """From its digits alone, since OCR can take a comma for a point."""
    return Decimal(re.sub(r"\D", "", figure)) / 100
