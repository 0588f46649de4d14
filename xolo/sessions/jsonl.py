"""Reads a file of JSON objects a line at a time, however a shell, an editor or a crash left it."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from generator.text import decode

T = TypeVar("T")
_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_INDENTED = re.compile(rb"\s*(\[\s*)?[{\[][ \t]*[\r\n]")
_OPENING = re.compile(r"^[{\[]", re.MULTILINE)
_OBJECT = re.compile(r'\{\s*"')
# These tell a record from an object inside one, such as a block of content.
_KEYS_OF_A_RECORD = {"uuid", "sessionId", "session_id", "timestamp"}
_DECODER = json.JSONDecoder(strict=False)


class JsonLines(Generic[T]):
    """Yields the objects of a given type, including whole ones that share a line with a damaged one."""

    def __init__(self, path: Path, kind: type[T]) -> None:
        self.path = path
        self.misfits: list[Any] = []
        """The `type` of each object that did not fit."""
        self.fragments: list[str] = []
        """The text that was not JSON."""
        self._decode = msgspec.json.Decoder(kind).decode

    def __iter__(self) -> Iterator[T]:
        for line in self._lines():
            try:
                found = [self._decode(line)]
            except (ValueError, RecursionError):
                found = list(self._decode_leniently(line))
            yield from found

    def _lines(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            head = file.peek(64)[:64].removeprefix(codecs.BOM_UTF8)
            if head.startswith(_UTF_16) or _INDENTED.match(head):  # from PowerShell's `>`, or from `jq`
                yield from _documents(decode(file.read()))
            else:
                yield from file

    def _decode_leniently(self, line: bytes) -> Iterator[T]:
        """The slow path: for a list, another encoding, a string cut within an emoji, or a torn line."""
        # The line end comes first so that a run of NULs is not taken for UTF-32.
        text = decode(b"\n" + line.removeprefix(codecs.BOM_UTF8))
        try:
            value = _DECODER.decode(text)
        except (ValueError, RecursionError):
            value = list(self._whole_records(text))
        for item in value if isinstance(value, list) else [value]:
            try:
                yield self._decode(json.dumps(item, ensure_ascii=False).encode(errors="replace"))
            except (ValueError, RecursionError):
                self.misfits.append(item.get("type", "") if isinstance(item, dict) else "")

    def _whole_records(self, text: str) -> Iterator[Any]:
        """After a crash, the next record follows a cut one, or a run of NULs, with no line end between."""
        read = position = 0
        while opening := _OBJECT.search(text, position):
            try:
                value, position = _DECODER.raw_decode(text, opening.start())
            except ValueError:
                position = opening.end()
                continue
            except RecursionError:
                break
            if not _KEYS_OF_A_RECORD.isdisjoint(value):
                self._keep_fragment(text[read : opening.start()])
                read = position
                yield value
        self._keep_fragment(text[read:])

    def _keep_fragment(self, text: str) -> None:
        if fragment := text.strip():
            self.fragments.append(fragment)


def _documents(text: str) -> Iterator[bytes]:
    """Splits indented JSON into documents, each of which begins in the first column."""
    starts = [match.start() for match in _OPENING.finditer(text)]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        yield text[start:end].encode(errors="replace")
