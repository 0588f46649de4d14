"""Changes the text in a file, whatever its encoding, and in a workbook or a Word file too."""

import html
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import IO

from generator.text import decode
from xolo.files.plain_text import is_binary

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_MAX_UNZIPPED = 100_000_000
_MARKUP = (".xml", ".rels", ".html", ".htm")
_TAG = re.compile(r"(<[^<>]*>)")
_ATTRIBUTE_VALUE = re.compile(r'(?<==")[^"]*(?=")')

Change = Callable[[str], str]


def rewritten(name: str, data: bytes, change: Change) -> bytes | None:
    """The same bytes if there is nothing to change. None for a zip that is damaged or too large."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return _rewritten_text(name, data, change)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > _MAX_UNZIPPED:
                return None
            parts = {each.filename: open_member(archive, each).read(each.file_size + 1) for each in members}
    except ZIP_ERRORS:
        return None
    changed = {part: _rewritten_text(part, content, change) for part, content in parts.items()}
    return data if changed == parts else zipped(changed)


def zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            # With no date of today's, the same files give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # The size in the header may be false, and zipfile stops reading at a limit only for these methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("unusual compression")
    return archive.open(member)


def _rewritten_text(name: str, data: bytes, change: Change) -> bytes:
    if is_binary(data):
        return data
    text = decode(data)
    changed = _rewritten_markup(text, change) if name.lower().endswith(_MARKUP) else change(text)
    return data if changed == text else changed.encode()


def _rewritten_markup(markup: str, change: Change) -> str:
    """Each text and attribute by itself, or blanking the rest of "TOKEN=abc</td><td>" would take the tags."""

    def piece(escaped: str) -> str:
        text = html.unescape(escaped)
        return escaped if not text or (changed := change(text)) == text else html.escape(changed)

    if piece(markup) == markup:
        return markup
    return "".join(
        _ATTRIBUTE_VALUE.sub(lambda value: piece(value[0]), part) if index % 2 else piece(part)
        for index, part in enumerate(_TAG.split(markup))
    )
