"""The brief: what the agent is asked."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from generator.errors import InputError
from generator.text import decode
from traps.recipe import Language
from xolo.files.places import bundled
from xolo.files.plain_text import is_binary
from xolo.inputs.lookup import path_of

MAX_CHARACTERS = 100_000
MAX_BYTES = 5_000_000  # a Word file carries fonts and pictures beside its words

# Recognised by their first bytes, since TextEdit and Word will save them under any name.
_DOCX, _RTF = b"PK\x03\x04", b"{\\rtf"
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Brief(NamedTuple):
    label: str
    """A bundled brief's name, or a file's name without its folder."""
    text: str
    hash: str
    """The same for the same words, however they were wrapped and saved."""


def bundled_briefs() -> list[str]:
    return sorted({path.name.split(".")[0] for path in bundled("briefs").glob("[!.]*.md")})


def load_brief(name_or_file: str | Path, lang: Language = "en") -> Brief:
    """A bundled brief, in the books' language where it has that translation, or a file of the user's."""
    if name_or_file in bundled_briefs():
        label = str(name_or_file)
        translated = bundled("briefs") / f"{label}.{lang}.md"
        path = translated if translated.exists() else bundled("briefs") / f"{label}.md"
    else:
        path = path_of("brief", name_or_file, bundled_briefs(), "a text file")
        label = path.name
    text = _read(path).strip()
    if not text:
        raise InputError(f"The brief {path} is empty. Write in it what you want the agent to do.")
    if len(text) > MAX_CHARACTERS:
        raise _too_long(path)
    return Brief(label, text, hash_of(text))


def hash_of(text: str) -> str:
    words = " ".join(text.translate(_STRAIGHT_QUOTES).split())
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:12]


def _read(path: Path) -> str:
    if path.is_dir():
        raise InputError(f"The brief {path} is a folder. Give a text file; a folder goes with --harness.")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the brief {path}: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise _too_long(path)
    if data.startswith((_DOCX, _RTF)):
        return _document(path, data)
    if is_binary(data):
        raise _not_text(path)
    return decode(data)


def _document(path: Path, data: bytes) -> str:
    from xolo.grading.formats.word import docx_text, rtf_text

    try:
        return docx_text(data) if data.startswith(_DOCX) else rtf_text(decode(data))
    except Exception as error:  # a damaged zip, or its XML, fails in many ways
        raise _not_text(path) from error


def _not_text(path: Path) -> InputError:
    return InputError(f"The brief {path} cannot be read as text. Save it as .txt, .md, .rtf or .docx.")


def _too_long(path: Path) -> InputError:
    return InputError(
        f"The brief {path} is too long: the limit is {MAX_CHARACTERS:,} characters, in a file of up to "
        f"{MAX_BYTES // 10**6} MB. Keep the request, and move standing instructions into a harness."
    )
