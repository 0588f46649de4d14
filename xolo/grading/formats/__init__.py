"""Reads a piece of work, in any supported format, into blocks."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from pkgutil import resolve_name

from generator.errors import InputError
from generator.text import decode
from xolo.grading.formats.blocks import Block, check_length
from xolo.grading.work import Piece

MAX_BYTES = 10_000_000

# Named rather than imported, so that a format's library is loaded only for a file that needs it.
_TEXT_READERS = {
    **dict.fromkeys(
        ("", ".md", ".markdown", ".txt", ".text", ".log", ".eml", ".rst", ".yaml", ".yml"), "markdown:read"
    ),
    **dict.fromkeys((".csv", ".tsv"), "structured:read_csv"),
    **dict.fromkeys((".html", ".htm"), "html:read"),
    ".rtf": "word:read_rtf",
    ".json": "structured:read_json",
    ".jsonl": "structured:read_json_lines",
}
_BINARY_READERS = {".xlsx": "excel:read", ".docx": "word:read_docx", ".pdf": "pdf:read"}
_NAMED_BY_CONTENT = (".csv", ".tsv", ".json", ".jsonl", ".xlsx")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in a script's output that was saved as the report
_SCRIPTS = (".py", ".pyc", ".ipynb", ".sh", ".js", ".sql", ".r")


def is_script(piece: Piece) -> bool:
    """A script is how the work was done, and no part of it."""
    return isinstance(piece.content, bytes) and PurePath(piece.source).suffix.lower() in _SCRIPTS


def blocks_of(piece: Piece) -> list[Block]:
    """Raises InputError, with the reason, for a file that cannot be read."""
    name = PurePath(piece.source)
    suffix = ".md" if isinstance(piece.content, str) else name.suffix.lower()
    if len(piece.content) > MAX_BYTES:
        raise InputError(f"it is larger than {MAX_BYTES // 10**6} MB")
    try:
        blocks = list(_within_limits(_read(piece.content, suffix)))
    except InputError:
        raise
    except Exception as error:  # each library has its own ways to fail on a damaged file
        raise InputError(f"it is damaged, or is not a {suffix} file ({error})") from error
    # A data file has no title of its own: "unpaid.csv" is its caption.
    return [Block("heading", name.stem, "file name"), *blocks] if suffix in _NAMED_BY_CONTENT else blocks


def text_of(piece: Piece) -> str:
    """The piece as plain text, a line for each block."""
    try:
        blocks = blocks_of(piece)
    except InputError as error:
        raise InputError(f"Cannot read {piece.source}: {error}.") from error
    return "\n".join(
        " | ".join(f"{cell.column}: {cell.text}".removeprefix(": ") for cell in block.cells) or block.text
        for block in blocks
    )


def _within_limits(blocks: Iterable[Block]) -> Iterator[Block]:
    characters = 0
    for number, block in enumerate((block for block in blocks if block.text), 1):
        check_length(characters := characters + len(block.text), number)
        yield block


def _read(content: str | bytes, suffix: str) -> Iterable[Block]:
    if suffix in _TEXT_READERS:
        content = _COLOUR_CODE.sub("", content if isinstance(content, str) else decode(content))
        if "\0" in content[:1000]:
            raise InputError("it is not text")
        if not content.strip():
            return ()
    elif suffix not in _BINARY_READERS:
        raise InputError(
            f"{suffix} files are not read; use Markdown, text, CSV, JSON, HTML, XLSX, DOCX or PDF"
        )
    reader = resolve_name(f"{__name__}.{(_TEXT_READERS | _BINARY_READERS)[suffix]}")
    blocks: Iterable[Block] = reader(content)
    return blocks
