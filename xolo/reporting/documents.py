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
from xolo.text import escaping

LARGEST_CONVERTED = 200_000
"""In bytes. A larger workbook, PDF or Word file is slow to read, and is only named."""
FIRST_ROWS = 12
"""Of each table in a converted file. Quoted rows are kept too."""

_MARKDOWN = (".md", ".markdown")
_CONVERTED = (".csv", ".tsv", ".html", ".htm", ".rtf", ".xlsx", ".docx", ".pdf", ".json", ".jsonl")
_LINE = re.compile(r"line (\d+)")


class Document(NamedTuple):
    text: str
    is_markdown: bool
    lines: dict[str, int]
    """The line of `text`, counted from 1, for each quoted place such as "line 12" or "Overdue!B4"."""


def document_of(piece: Piece, quoted: Collection[str]) -> Document:
    """`quoted` holds the places of the quotes taken from it. The text is empty if it cannot be shown."""
    content, suffix = piece.content, PurePath(piece.source).suffix.lower()
    lines = {place: int(line[1]) for place in quoted if (line := _LINE.fullmatch(place))}
    if isinstance(content, str):
        return Document(content, True, lines)
    if suffix in _CONVERTED and len(content) <= LARGEST_CONVERTED:
        try:
            return _converted(blocks_of(piece), quoted)
        except InputError:
            lines = {}
    return Document("" if is_binary(content) else decode(content), suffix in _MARKDOWN, lines)


def _converted(blocks: Sequence[Block], quoted: Collection[str]) -> Document:
    """Markdown, made from the blocks that the grader read."""
    text: list[str] = []
    lines: dict[str, int] = {}
    for group in _groups([block for block in blocks if block.place != "file name"]):
        written = _table(group, quoted) if group[0].cells else [(_line(block), block) for block in group]
        for line, block in written:
            text.append(line)
            lines = dict.fromkeys(_places(block).intersection(quoted) if block else (), len(text)) | lines
        text.append("")
    return Document("\n".join(text), True, lines)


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


def _table(rows: Sequence[Block], quoted: Collection[str]) -> Iterator[tuple[str, Block | None]]:
    kept = [row for n, row in enumerate(rows) if n < FIRST_ROWS or not _places(row).isdisjoint(quoted)]
    cells = [_by_column(row) for row in kept]
    # The fullest row gives the order, since a row leaves out its empty cells.
    columns = list(dict.fromkeys(column for row in sorted(cells, key=len, reverse=True) for column in row))
    yield _row([name for name, _ in columns]), None
    yield _row(["---"] * len(columns)), None
    for row, filled in zip(kept, cells, strict=True):
        yield _row([filled.get(column, "") for column in columns]), row
    if left_out := len(rows) - len(kept):
        yield from (("", None), (f"*Rows not shown: {left_out:,}.*", None))


def _by_column(row: Block) -> dict[tuple[str, int], str]:
    """A row's cells by their column's name, with a count to tell apart columns that share a name."""
    names = [cell.column for cell in row.cells]
    return {(cell.column, names[:n].count(cell.column)): cell.text for n, cell in enumerate(row.cells)}


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(escaping.markdown, cells))} |"


def _places(block: Block) -> set[str]:
    return {block.place, *(cell.place for cell in block.cells)}
