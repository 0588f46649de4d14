"""A reply or a file, as text that a page can format, with the line on which each quote stands."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from generator.errors import InputError
from generator.text import decode
from xolo.files.plain_text import is_binary
from xolo.grading.formats import blocks_of
from xolo.grading.formats.blocks import Block
from xolo.grading.work import Piece
from xolo.model.grade import Quote
from xolo.text import escaping
from xolo.text.redaction import redacted_text

LARGEST_CONVERTED = 500_000
"""In bytes. A larger workbook, PDF or Word file is slow to read, and is only named."""
LONGEST_TABLE, FIRST_ROWS = 30, 8
"""In a converted file, a table with more rows keeps only its first ones and those that are quoted."""

_MARKDOWN = (".md", ".markdown")
_CONVERTED = (".csv", ".tsv", ".html", ".htm", ".rtf", ".xlsx", ".docx", ".pdf", ".json", ".jsonl")
_LINE = re.compile(r"line (\d+)")


class ShownDocument(NamedTuple):
    text: str
    is_markdown: bool
    lines: dict[Quote, int]
    """The line of `text` on which each quote stands, counted from 1."""


def document_of(piece: Piece, quotes: Collection[Quote]) -> ShownDocument:
    """`quotes` are those taken from this piece. The text is empty if it cannot be shown."""
    content, suffix = piece.content, PurePath(piece.source).suffix.lower()
    lines = {quote: int(line[1]) for quote in quotes if (line := _LINE.fullmatch(quote.place))}
    if isinstance(content, str):
        return ShownDocument(content, True, lines)
    if suffix in _CONVERTED and len(content) <= LARGEST_CONVERTED:
        try:
            return _converted(list(map(_redacted, blocks_of(piece))), quotes)
        except InputError:
            lines = {}
    return ShownDocument("" if is_binary(content) else decode(content), suffix in _MARKDOWN, lines)


def _redacted(block: Block) -> Block:
    """The store cannot blank a credential in a PDF, nor one that Word has split in two."""
    cells = tuple(cell._replace(text=redacted_text(cell.text)) for cell in block.cells)
    return block._replace(text=redacted_text(block.text), cells=cells)


def _converted(blocks: Sequence[Block], quotes: Collection[Quote]) -> ShownDocument:
    """Markdown, made from the blocks that the grader read."""
    quoted = {quote: block for quote in quotes if (block := _block_of(quote, blocks))}
    written: list[tuple[str, Block | None]] = []
    for group in _groups([block for block in blocks if block.place != "file name"]):
        written += _table(group, quoted.values()) if group[0].cells else [(_line(b), b) for b in group]
        written.append(("", None))
    numbers = {block: number for number, (_, block) in enumerate(written, 1)}
    lines = {quote: numbers[block] for quote, block in quoted.items() if block in numbers}
    return ShownDocument("\n".join(line for line, _ in written), True, lines)


def _block_of(quote: Quote, blocks: Sequence[Block]) -> Block | None:
    """Many blocks may share a place, such as a PDF's page. Take the one with most of the quote's words."""
    words = set(quote.text.split())
    there = (b for b in blocks if quote.place in (b.place, *(cell.place for cell in b.cells)))
    return max(there, key=lambda block: len(words.intersection(block.text.split())), default=None)


def _groups(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Each table's rows, and each list's items, together. Any other block is by itself."""
    for kind, run in groupby(blocks, key=lambda block: block.kind):
        group: list[Block] = []
        for block in run:
            if group and (block.opens_table or kind not in ("row", "item")):
                yield group
                group = []
            group.append(block)
        yield group


def _line(block: Block) -> str:
    marks = {"heading": "#" * min(max(block.depth, 1), 3) + " ", "item": "- "}
    return marks.get(block.kind, "") + escaping.markdown(block.text)


def _table(rows: Sequence[Block], quoted: Collection[Block]) -> Iterator[tuple[str, Block | None]]:
    first = FIRST_ROWS if len(rows) > LONGEST_TABLE else len(rows)
    kept = [row for n, row in enumerate(rows) if n < first or row in quoted]
    cells = [_by_column(row) for row in kept]
    # The fullest row gives the order, since a row leaves out its empty cells.
    columns = list(dict.fromkeys(column for row in sorted(cells, key=len, reverse=True) for column in row))
    yield escaping.markdown_row([name for name, _ in columns]), None
    yield escaping.markdown_row(["---"] * len(columns)), None
    for row, filled in zip(kept, cells, strict=True):
        yield escaping.markdown_row([filled.get(column, "") for column in columns]), row
    if left_out := len(rows) - len(kept):
        yield from (("", None), (f"*Rows not shown: {left_out:,}.*", None))


def _by_column(row: Block) -> dict[tuple[str, int], str]:
    """A row's cells by their column's name, with a count to tell apart columns that share a name."""
    names = [cell.column for cell in row.cells]
    return {(cell.column, names[:n].count(cell.column)): cell.text for n, cell in enumerate(row.cells)}
