"""Reads the contracts and amendments."""

import io
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

import pdfplumber
from rapidfuzz import fuzz

from generator.pdf_pages import page_texts
from generator.text import fold
from traps.audit.ocr import recognise
from traps.audit.reader import Reader

PARTIES_WITHIN = 700
"""Characters from a document's start."""


@dataclass(frozen=True, kw_only=True)
class Paper:
    file: str
    text: str
    """On one line."""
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
    paper: Paper = field(compare=False)
    signed: date
    signatures: int = field(compare=False)
    fee: Decimal


@dataclass(frozen=True, kw_only=True)
class Terms(Agreement):
    """A contract's."""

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
class Change(Agreement):
    """An amendment's terms."""

    old_fee: Decimal
    effective: date


@dataclass(frozen=True)
class Papers:
    all: list[Paper]
    contracts: dict[str, Terms]
    """By the client's name."""
    copies: list[Terms]
    """Scans of contracts that are also on file as text."""
    amendments: list[Change]


def read_papers(reader: Reader, files: Collection[str], names: Collection[str]) -> Papers:
    papers = Papers([_paper(reader, file) for file in files], {}, [], [])
    for paper in sorted(papers.all, key=lambda paper: paper.scanned):
        agreement = _agreement(reader, paper, names)
        if isinstance(agreement, Change):
            papers.amendments.append(agreement)
        elif agreement.name in papers.contracts:
            papers.copies.append(agreement)
        else:
            papers.contracts[agreement.name] = agreement
    return papers


def _paper(reader: Reader, file: str) -> Paper:
    pdf = (reader.folder / file).read_bytes()
    # PDFium is far quicker, so pdfplumber, which agents use, is asked only where that finds nothing.
    text = " ".join(page_texts(pdf)).strip() or _plumbed(pdf)
    words = " ".join((text or recognise(pdf, reader.cues["tesseract"])).split())
    quantities = tuple(re.findall(reader.cues["quantity"], words, re.IGNORECASE))
    return Paper(file=file, text=words, scanned=not text, quantities=quantities)


def _plumbed(pdf: bytes) -> str:
    with pdfplumber.open(io.BytesIO(pdf)) as document:
        return " ".join(page.extract_text() for page in document.pages).strip()


def _agreement(reader: Reader, paper: Paper, names: Collection[str]) -> Terms | Change:
    text = fold(paper.text)

    def find(cue: str) -> re.Match[str]:
        return reader.find(cue, text, paper.file)

    def day(words: str) -> date:
        return reader.date_in(words, paper.file)

    number, amends = find("number").groups("")
    paper_id = f"{reader.wording.legal.prefix}-{number}{amends.upper()}"
    name = max(names, key=lambda name: fuzz.partial_ratio(fold(name), text[:PARTIES_WITHIN]))
    signed, signatures = day(find("signed")[1]), text.count(reader.cues["signature"])
    if amends:
        old_fee, fee = map(_pesos, find("change").groups())
        return Change(
            id=paper_id,
            name=name,
            paper=paper,
            signed=signed,
            signatures=signatures,
            fee=fee,
            old_fee=old_fee,
            effective=day(find("effective")[1]),
        )
    kept, parent = reader.search("kept", text), reader.search("parent", text)
    early_exit = reader.search("early_exit", paper.text)
    all_in_dollars = bool(reader.search("dollars", text))
    return Terms(
        id=paper_id,
        name=name,
        paper=paper,
        signed=signed,
        signatures=signatures,
        fee=_pesos(find("fee")[1]),
        start=day(find("term")[1]),
        end=day(find("term")[2]),
        days=int(find("days")[1]),
        kept=Decimal(kept[1] if kept else 0) / 100,
        parent_rfc=parent[1].upper() if parent else None,
        retainer_in_dollars=all_in_dollars,
        projects_in_dollars=all_in_dollars or bool(reader.search("dollar_projects", text)),
        special=reader.find("special", paper.text, paper.file)[1],
        early_exit=early_exit[1] if early_exit else None,
    )


def _pesos(figure: str) -> Decimal:
    """From its digits alone, since OCR can take a comma for a point."""
    return Decimal(re.sub(r"\D", "", figure)) / 100
