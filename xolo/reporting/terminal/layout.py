"""Tables, paragraphs and colour. No text is read as Rich markup, and control characters are replaced."""

import shutil
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table
from rich.text import Text

from xolo.text.escaping import printable

Screen = Sequence[str | Text | Table]
"""What a command prints. Each item starts a new line."""

MAX_WIDTH = 110
PIPE_WIDTH = 100_000
"""Wide enough that each row of a table is one line, for grep."""
MIN_WRAPPED_WIDTH = 16


def render(screen: Screen) -> str:
    """In colour if standard output is a terminal, and otherwise as plain text."""
    console, width = Console(), _width()

    def drawn(item: Text | Table) -> str:
        # In a very narrow terminal a table overflows, because Rich would otherwise cut ids and figures.
        console.width = max(width, item.min_width or 0) if isinstance(item, Table) else width
        with console.capture() as capture:
            console.print(item, soft_wrap=True)
        return "\n".join(line.rstrip() for line in capture.get().splitlines())

    return "\n".join(printable(item) if isinstance(item, str) else drawn(item) for item in screen)


def spaced(*blocks: Screen | str) -> Screen:
    """The blocks that are not empty, with a blank line between them."""
    screens = [[block] if isinstance(block, str) else block for block in blocks if block]
    return [item for screen in screens for item in ("", *screen)][1:]


def styled(text: str, style: str, before: str = "", after: str = "") -> Text:
    return Text.assemble(printable(before), (printable(text), style), printable(after))


def paragraph(text: str, lead: str = "") -> str:
    """Wrapped between words. `lead` starts the first line, and the other lines are indented to match."""
    width = min(shutil.get_terminal_size().columns, MAX_WIDTH)
    wrapper = textwrap.TextWrapper(
        width, lead, " " * len(lead), break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(" ".join(text.split()))


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], wraps: int = 0) -> Table:
    """Only column `wraps` shrinks to fit a terminal. Columns after it hold figures, and align right."""
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in rows]
    grid = Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), border_style="dim"
    )
    widths = _widths(headings, cells)
    if cells and sum(widths) + 2 * len(widths) <= _width():
        # Nothing wraps, so one row can hold every line. Rich draws the same, in a third of the time.
        cells = [["\n".join(column) for column in zip(*cells, strict=True)]]
    widths[wraps] = min(widths[wraps], MIN_WRAPPED_WIDTH)
    grid.min_width = sum(widths) + 2 * (len(widths) - 1)
    for index, heading in enumerate(headings):
        grid.add_column(
            Text(heading),
            style="bold cyan" if heading == "score" else "",
            justify="right" if index > wraps else "left",
            no_wrap=index != wraps,
            overflow="fold",
        )
    for row in cells:
        grid.add_row(*map(Text, row))
    return grid


def room_in(column: int, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """How wide one column of a table can be before its text wraps."""
    others = [width for index, width in enumerate(_widths(headings, rows)) if index != column]
    return max(_width() - sum(others) - 2 * len(others), MIN_WRAPPED_WIDTH)


def shortened(text: str, width: int) -> str:
    """Cut in the middle, since labels that start alike differ at the end."""
    if cell_len(text) <= width:
        return text
    end = set_cell_size(text[::-1], width // 2)[::-1]
    return f"{set_cell_size(text, width - width // 2 - 1)}…{end}"


def first_words(title: str, width: int) -> str:
    lines = textwrap.wrap(printable(title), width - 1)
    return f"{lines[0]}…" if len(lines) > 1 else lines[0]


def footnotes(by_row: Iterable[Iterable[str]]) -> str:
    """Each note once, after the numbers of the rows that it is about."""
    rows: defaultdict[str, list[str]] = defaultdict(list)
    for number, notes in enumerate(by_row, 1):
        for note in notes:
            rows[note].append(f"#{number}")
    return "\n".join(paragraph(f"{', '.join(numbers)}: {note}") for note, numbers in rows.items())


def _width() -> int:
    console = Console()
    return min(console.width, MAX_WIDTH) if console.is_terminal else PIPE_WIDTH


def _widths(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    columns = zip([max(heading.split("\n"), key=len) for heading in headings], *rows, strict=True)
    return [max(map(cell_len, column)) for column in columns]
