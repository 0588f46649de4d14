"""Reads a file of JSON objects a line at a time, however a shell or an editor saved it."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from generator.text import decode

T = TypeVar("T")
_OBJECT = re.compile(rb"\s*(\[\s*)?\{")
_INDENTED = re.compile(rb"\s*(\[\s*)?[{\[][ \t]*[\r\n]")
_OPENING = re.compile(r"^[{\[]", re.MULTILINE)


class JsonLines(Generic[T]):
    """Yields the objects of a given type. Skips what is not JSON, such as a half-written last line."""

    def __init__(self, path: Path, kind: type[T]) -> None:
        self.path = path
        self.unread: list[Any] = []
        """The `type` of each object that did not fit, or None for a broken line that is not the last."""
        self._decode = msgspec.json.Decoder(kind).decode

    def __iter__(self) -> Iterator[T]:
        broken = False
        for line in self._lines():
            try:
                found = [self._decode(line)]
            except (ValueError, RecursionError):
                if not _OBJECT.match(line.removeprefix(codecs.BOM_UTF8)):
                    continue
                try:
                    found = self._decode_leniently(line)
                except (ValueError, RecursionError):
                    broken = True
                    continue
            if broken:
                self.unread.append(None)
                broken = False
            yield from found

    def _lines(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            head = file.peek(64)[:64].removeprefix(codecs.BOM_UTF8)
            if b"\0" not in head and not _INDENTED.match(head):
                yield from file
            elif "\0" not in decode(head):  # UTF-16 from PowerShell's `>`, or indented by `jq`
                yield from _documents(decode(file.read()))

    def _decode_leniently(self, line: bytes) -> list[T]:
        """The slow path: for a list of objects, another encoding, or a string cut within an emoji."""
        value, found = json.loads(decode(line)), []
        for item in value if isinstance(value, list) else [value]:
            try:
                found.append(self._decode(json.dumps(item, ensure_ascii=False).encode(errors="replace")))
            except msgspec.ValidationError:
                self.unread.append(item.get("type", "") if isinstance(item, dict) else "")
        return found


def _documents(text: str) -> Iterator[bytes]:
    """Splits indented JSON into documents, each of which begins in the first column."""
    starts = [match.start() for match in _OPENING.finditer(text)]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        yield text[start:end].encode(errors="replace")
