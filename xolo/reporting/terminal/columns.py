"""Plain columns for a terminal or a pipe. Rich takes a millisecond a row, and a board can have thousands."""

import shutil
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

GAP = "  "
NARROWEST = 16


def width() -> int:
    return min(shutil.get_terminal_size().columns, 110)


def paragraph(text: str, lead: str = "") -> str:
    return "\n".join(_wrapped(text, width(), lead))


def columns(headings: Sequence[str], rows: Sequence[Sequence[str]], wraps: int | None = None) -> str:
    """Column `wraps` takes the room that is left. Those before it align left, and those after it right."""
    heads = [heading.split("\n") for heading in headings]
    widths = [max(map(len, (*head, *(row[i] for row in rows)))) for i, head in enumerate(heads)]
    if wraps is not None:
        spare = width() - sum(widths) - len(GAP) * (len(widths) - 1)
        widths[wraps] = min(widths[wraps], max(NARROWEST, widths[wraps] + spare))

    def line(cells: Sequence[str]) -> str:
        return GAP.join(
            cell.ljust(size) if i <= (wraps or 0) else cell.rjust(size)
            for i, (cell, size) in enumerate(zip(cells, widths, strict=True))
        ).rstrip()

    upwards = zip_longest(*(reversed(head) for head in heads), fillvalue="")
    lines = [*reversed([line(cells) for cells in upwards]), line(["-" * size for size in widths])]
    for row in rows:
        cells = [_wrapped(cell, widths[i]) if i == wraps else cell.split("\n") for i, cell in enumerate(row)]
        lines += map(line, zip_longest(*cells, fillvalue=""))
    return "\n".join(lines)


def footnotes(by_row: Iterable[Iterable[str]]) -> str:
    """Each note once, after the numbers of the rows that it is about."""
    rows: defaultdict[str, list[str]] = defaultdict(list)
    for number, notes in enumerate(by_row, 1):
        for note in notes:
            rows[note].append(f"#{number}")
    return "\n".join(paragraph(f"{', '.join(numbers)}: {note}") for note, numbers in rows.items())


def _wrapped(text: str, size: int, lead: str = "") -> list[str]:
    text = " ".join(text.split())
    if len(lead) + len(text) <= size:
        return [lead + text]
    return textwrap.wrap(
        text, size, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )
