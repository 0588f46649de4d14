"""Excel workbooks."""

import io
import re
from collections.abc import Iterator

from python_calamine import CalamineWorkbook

from generator.errors import InputError
from xolo.grading.formats.blocks import Block, Line, table
from xolo.grading.formats.office import package_of

MAX_CELLS = 2_000_000
_ADDRESS = re.compile(rb""" r=["']([A-Z]+)(\d+)["']""")
# A sheet with no such address lies within A1:ZZ9999, which is safe to load.
_FAR_ADDRESS = re.compile(rb""" r=["'][A-Z](?:[A-Z]{2}|[A-Z]\d{4}|\d{5})""")


def read(data: bytes) -> Iterator[Block]:
    package = package_of(data)
    # A sheet is loaded as a full rectangle, so one far corner cell could fill the memory.
    for part in map(package.read, package.namelist()):
        if _FAR_ADDRESS.search(part):
            _check_size(_extent(part))
    workbook, cells = CalamineWorkbook.from_filelike(io.BytesIO(data)), 0
    for name in workbook.sheet_names:
        yield Block("heading", name, f"sheet {name}", 1)
        rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        columns = [f"{name}!{_column_name(index)}" for index in range(len(rows[0]) if rows else 0)]
        _check_size(cells := cells + len(rows) * len(columns))
        yield from table(
            Line(f"{name}!A{n}", list(map(_cell_text, values)), [column + n for column in columns])
            for n, values in zip(map(str, range(1, len(rows) + 1)), rows, strict=True)
        )


def _extent(sheet: bytes) -> int:
    addresses = _ADDRESS.findall(sheet) or [(b"A", b"1")]
    last = max({column for column, _ in addresses}, key=lambda column: (len(column), column))
    width: int = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
    return width * max(int(number) for _, number in addresses)


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"its sheets span more than {MAX_CELLS:,} cells")


def _column_name(index: int) -> str:
    # openpyxl has this, but importing it takes longer than grading a workbook.
    return (_column_name(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def _cell_text(value: object) -> str:
    return f"{value:.2f}".removesuffix(".00") if isinstance(value, float) else str(value)
