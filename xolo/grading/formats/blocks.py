"""Blocks: the headings, paragraphs, list items and table rows that every format is read into."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from generator.errors import InputError

# A file at either limit takes under ten seconds to grade. The largest workbook in the corpus has 430,000
# characters, in 2,500 rows.
MAX_CHARACTERS, MAX_BLOCKS = 1_500_000, 30_000

# The levels of lines that act as headings without being marked as such. Marked ones have 0 to 6.
BANNER, BOLD, LABEL = 7, 8, 9

_FRAGMENT_WORDS = 10
_HEADER_WIDTH = 60
_YEAR = re.compile(r"\b20\d\d\b")
_FIGURE = re.compile(r"\d{3}|^[-+$\s]*\d[\d.,/]*$")


class Cell(NamedTuple):
    column: str
    text: str
    place: str = ""
    """Where the format addresses single cells."""


class Block(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "row"]
    text: str
    place: str
    depth: int = 0
    """A heading's level, or how far anything else is indented."""
    cells: tuple[Cell, ...] = ()
    opens_table: bool = False

    @property
    def is_fragment(self) -> bool:
        """A caption or a list's entry, rather than a sentence."""
        return len(self.text.split()) <= _FRAGMENT_WORDS and not self.text.endswith(".")


class Line(NamedTuple):
    """One line of a grid, before it is known to be a title, a header or a row."""

    place: str
    texts: Sequence[str]
    cell_places: Sequence[str] = ()


def check_length(characters: int, blocks: int = 0) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"it has more than {MAX_CHARACTERS:,} characters of text")
    if blocks > MAX_BLOCKS:
        raise InputError(f"it has more than {MAX_BLOCKS:,} rows and paragraphs")


def row(cells: Iterable[Cell], place: str, depth: int = 0) -> Block:
    filled = tuple([cell for cell in cells if cell.text])
    return Block("row", " | ".join([cell.text for cell in filled]), place, depth, filled)


def table(lines: Iterable[Line], depth: int = 0) -> Iterator[Block]:
    """A grid as people lay it out: titles, one or more headers, group rows and ditto blanks."""
    for number, block in enumerate(_grid(lines, depth)):
        yield block if number else block._replace(opens_table=True)


def _grid(lines: Iterable[Line], depth: int) -> Iterator[Block]:
    header: Sequence[str] = ()
    expect_header = True
    category = ""
    for place, raw, cell_places in lines:
        texts = [" ".join(text.split()) for text in raw]
        filled = [text for text in texts if text]
        if not filled:
            expect_header = True
        elif _is_group(texts, filled, width=len(header)):
            category = ""
            yield Block("item", " ".join(filled), place, depth)
        elif expect_header and _is_header(filled):
            header, expect_header, category = texts, False, ""
        else:
            expect_header = False
            texts[0] = texts[0] or category
            category = "" if _FIGURE.search(texts[0]) else texts[0]
            columns = [*header, *[""] * len(texts)]
            places = cell_places or [""] * len(texts)
            yield row(map(Cell, columns, texts, places), place, depth + 1)


def _is_group(texts: list[str], filled: list[str], width: int) -> bool:
    """A title or a group's label, perhaps with its subtotal at the far end."""
    if len(filled) == 1:
        return len(texts) > 1 or width > 1
    return len(filled) == 2 and len(texts) > 3 and not any(texts[1:-1]) and not _FIGURE.search(texts[0])


def _is_header(filled: list[str]) -> bool:
    return not any(has_figure(text) or len(text) > _HEADER_WIDTH for text in filled)


def has_figure(text: str) -> bool:
    """An amount or an id, which a title would not hold. It may well hold a year."""
    return bool(_FIGURE.search(_YEAR.sub("", text)))
