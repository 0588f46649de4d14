"""Finds the bundles in a file by their content, whatever a browser or course site named or wrapped it in."""

import io
import json
import zipfile
from pathlib import Path, PurePath
from typing import IO

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from generator.errors import InputError
from xolo.files.rewriting import ZIP_ERRORS, open_member

MEMBER = "xolo-bundle.json"
MAX_BYTES = 200_000_000
"""Of a bundle's content, once unzipped."""
MAX_UNZIPPED = 500_000_000
"""Of all that is read from one file, which may be a course site's zip of the whole class."""
MAX_MEMBERS = 5_000
MAX_DEPTH = 4
NOT_A_BUNDLE = "it is not a bundle; `xolo export bundle` makes one"

_HEAD = 4096


class HandIn(Struct, frozen=True):
    """A file, or a member of a zip: either a bundle's JSON, or the reason that it is left out."""

    file: str
    text: str = ""
    problem: str | None = None


def hand_ins_in(path: Path, name: str) -> list[HandIn]:
    """At least one. Nothing is written to disk."""
    try:
        with path.open("rb") as file:
            return _Search().in_file(name, file, path.stat().st_size, depth=0)
    except OSError as error:
        return [HandIn(name, problem=f"it cannot be read ({error.strerror})")]


def is_hidden(path: PurePath) -> bool:
    """Such as .DS_Store, and the metadata that Finder adds for each file that it zips."""
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)


class _Search:
    """Looks through one file and the zips inside it, and counts what it reads."""

    def __init__(self) -> None:
        self._bytes_left, self._members_left = MAX_UNZIPPED, MAX_MEMBERS

    def in_file(self, name: str, file: IO[bytes], size: int, depth: int) -> list[HandIn]:
        try:
            head = file.read(_HEAD)
            if head.startswith(b"PK"):
                return self._in_zip(name, io.BytesIO(self._whole(file, size)) if depth else file, depth)
            return [HandIn(name, self._bundle_text(head, file, size, depth))]
        except InputError as error:
            return [HandIn(name, problem=str(error))]
        except ZIP_ERRORS as error:
            return [_damaged(name, error)]

    def _in_zip(self, name: str, file: IO[bytes], depth: int) -> list[HandIn]:
        if depth == MAX_DEPTH:
            raise InputError(f"it is inside {MAX_DEPTH} other zips")
        found = []
        with zipfile.ZipFile(file) as archive:
            members = [m for m in archive.infolist() if not (m.is_dir() or is_hidden(PurePath(m.filename)))]
            self._members_left -= len(members)
            if self._members_left < 0:
                raise InputError(f"it holds more than {MAX_MEMBERS:,} files; unzip it first")
            for member in members:
                inner = f"{name}/{member.filename}"
                try:
                    with open_member(archive, member) as opened:
                        found += self.in_file(inner, opened, member.file_size, depth + 1)
                except ZIP_ERRORS as error:
                    found.append(_damaged(inner, error))
        bundles = [each for each in found if each.problem != NOT_A_BUNDLE]
        if not bundles:
            raise InputError(NOT_A_BUNDLE)
        if len(bundles) == 1 and PurePath(bundles[0].file).name == MEMBER:  # as `xolo export` zips it
            return [replace(each, file=name) if each is bundles[0] else each for each in found]
        return found

    def _bundle_text(self, head: bytes, file: IO[bytes], size: int, depth: int) -> str:
        encoding = json.detect_encoding(head)
        start = head.decode(encoding, errors="ignore").lstrip()
        if not size:
            raise InputError("it is empty")
        if start and not start.startswith("{"):
            raise InputError(NOT_A_BUNDLE)
        if size > MAX_BYTES:
            raise InputError(f"it {'unpacks to more' if depth else 'is larger'} than {MAX_BYTES // 10**6} MB")
        try:
            text = self._whole(file, size).decode(encoding)
            fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        except (msgspec.DecodeError, UnicodeError):
            if '"student"' in start:  # a bundle that was cut short
                raise
            raise InputError(NOT_A_BUNDLE) from None
        if "format" not in fields or fields.keys().isdisjoint({"student", "runs"}):
            raise InputError(NOT_A_BUNDLE)
        return text

    def _whole(self, file: IO[bytes], size: int) -> bytes:
        if size > self._bytes_left:
            raise InputError(f"its zip unpacks to more than {MAX_UNZIPPED // 10**6} MB; unzip it first")
        self._bytes_left -= size
        file.seek(0)
        return file.read(size + 1)


def _damaged(name: str, error: Exception) -> HandIn:
    return HandIn(name, problem=f"it is damaged ({str(error)[:200]})")
