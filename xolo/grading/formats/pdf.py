"""PDF."""

import io
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.page import Page
from pdfplumber.utils.clustering import cluster_objects
from pdfplumber.utils.exceptions import PdfminerException

from generator.errors import InputError
from xolo.grading.formats.blocks import Block, Line, table
from xolo.grading.formats.layout import Typed, laid_out

MAX_PAGES = 50
"""A full page takes a sixth of a second to read. The longest PDF in the corpus has under five."""
Word = dict[str, Any]


def read(data: bytes) -> Iterator[Block]:
    try:
        document = pdfplumber.open(io.BytesIO(data))
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise InputError("it is protected by a password") from error
        raise
    blocks: list[Block] = []
    with document:
        if len(document.pages) > MAX_PAGES:
            raise InputError(f"it has more than {MAX_PAGES} pages")
        for page in document.pages:
            blocks += _page(page)
            page.close()
    if not blocks:
        raise InputError("it holds pictures and no text")
    return iter(blocks)


def _page(page: Page) -> Iterator[Block]:
    """Ruled tables are read as tables, and the lines between them by their layout."""
    place = f"page {page.page_number}"
    words = page.extract_words(return_chars=True)
    if not words:
        return
    tables = [found for found in page.find_tables() if len(found.rows) > 1]
    margin, size = min(word["x0"] for word in words), median(word["height"] for word in words)

    def table_at(line: list[Word]) -> int | None:
        return next((n for n, t in enumerate(tables) if t.bbox[1] <= line[0]["top"] <= t.bbox[3]), None)

    lines = [sorted(line, key=lambda word: word["x0"]) for line in cluster_objects(words, "bottom", 4)]
    for number, run in groupby(lines, key=table_at):
        if number is None:
            yield from laid_out(_typed(list(run), place, margin, size))
        else:
            yield from table(Line(place, [text or "" for text in row]) for row in tables[number].extract())


def _typed(lines: list[list[Word]], place: str, margin: float, size: float) -> Iterator[Typed]:
    bottom = 0.0
    for words in lines:
        if words[0]["top"] - bottom > 0.9 * size and not _has_columns(words, size):
            yield Typed(place, "")
        bottom = words[0]["bottom"]
        text = words[0]["text"].replace("(cid:127)", "•") + "".join(
            ("\t" if word["x0"] - left["x1"] > size and len(left["text"]) > 2 else " ") + word["text"]
            for left, word in pairwise(words)
        )
        bold = all("bold" in w["chars"][0]["fontname"].lower() or w["height"] > 1.15 * size for w in words)
        yield Typed(place, text if bold else " " * round((words[0]["x0"] - margin) / size) + text, bold)


def _has_columns(words: list[Word], size: float) -> bool:
    return sum(word["x0"] - left["x1"] > size for left, word in pairwise(words)) > 1
