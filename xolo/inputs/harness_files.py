"""Picks a harness out of any folder: only what is known to be instructions, and so no books or secrets."""

import os
import re
from collections import deque
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal

import msgspec
from pathspec import GitIgnoreSpec

from generator.errors import InputError
from generator.resources import resource
from generator.text import decode
from xolo.files.plain_text import is_binary
from xolo.inputs.portable import parse_settings, portable, portable_settings
from xolo.model.harness_layout import SETTINGS

MAX_FILES = 500
MAX_BYTES = 5_000_000
# A report or a ledger is full of amounts and ids; a template or a worked example has a few.
MAX_FIGURES = 7

_FIGURE = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:,\d{3})+|\d{3,}(?=\.\d\d\b)|[A-Z]{1,4}-?\d{3,})")
_PATH = re.compile(r"(@?)((?:[\w./-]|\\ )+)")
_QUOTED = re.compile(r"""["'`(](?=([^"'`()\n]+\.\w+)["'`)])""")
_PYTHON_IMPORT = re.compile(r"(?:^[ \t]*(?:from|import)| -m) +\.?([\w.]+)(?: +import +(\w+))?", re.MULTILINE)
_FOLDER_VARIABLE = re.compile(r"""\$\{?CLAUDE_(?:PROJECT|SKILL)_DIR\}?\\?"?/""")
# A Mac finds these whatever their case, and the sandbox does not.
_SPELLINGS = {name.lower(): name for name in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "SKILL.md")}

Reached = Literal["listed", "named", "imported"]
"""How a file was come by: in one of Claude Code's folders, named by an instruction, or imported with @."""


class _Patterns(msgspec.Struct):
    instructions: list[str]
    folders: list[str]
    markdown: list[str]
    scripts: list[str]
    plain_text: list[str]
    ignored: list[str]
    settings: list[str]
    never: dict[str, list[str]]
    earlier: dict[str, list[str]]


@cache
def _patterns() -> _Patterns:
    return resource("xolo.inputs", "harness_files.toml", _Patterns)


@cache
def _compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)


def _matches(patterns: list[str], name: str) -> bool:
    return _compiled(tuple(patterns)).match_file(name.lower())


def _reason(reasons: dict[str, list[str]], *names: str) -> str | None:
    return next(
        (why for why, patterns in reasons.items() for name in names if _matches(patterns, name)), None
    )


class HarnessCollector:
    def __init__(self, folder: Path) -> None:
        self.files: dict[str, bytes] = {}
        self.left_out: dict[str, str] = {}
        """Each with the reason. A part of the settings is named as file#part."""
        self.broken_settings = False
        self._root = folder.resolve()
        self._room = MAX_BYTES
        self._waiting: deque[str] = deque()
        self._listed = list(self._standard_files())
        for path in self._listed:
            self._consider(path, "listed")
        while self._waiting:
            for path, reached in self._needed_by(self._waiting.popleft()):
                self._consider(path, reached)

    def _standard_files(self) -> Iterator[Path]:
        for depth in ("*", "*/*"):
            for path in sorted(self._root.glob(f"{depth}.[mM][dD]")):
                if _matches(_patterns().instructions, self._name(path)):
                    yield path
        yield from sorted(self._root.glob(".claude/settings*.json"))
        for folder in _patterns().folders:
            yield from self._walk(self._root / ".claude" / folder, above=())

    def _walk(self, path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
        """Follows a link to a folder only inside the project, and never in a circle."""
        real = Path(os.path.realpath(path))
        if not (path.is_dir() and real.is_relative_to(self._root)):
            yield path
        elif real not in above and not _matches(_patterns().ignored, path.name):
            for child in sorted(path.iterdir()):
                yield from self._walk(child, (*above, real))

    def _needed_by(self, name: str) -> Iterator[tuple[Path, Reached]]:
        folder = (self._root / name).parent
        # A skill may name scripts/check.py as check.py.
        below = {path.parent for path in self._listed if folder != self._root and folder in path.parents}
        for word, reached in dict.fromkeys(_mentions(name, decode(self.files[name]))):
            for base in (folder, self._root, *sorted(below)):
                path = Path(os.path.normpath(base / word))
                if path.is_relative_to(self._root) and os.path.isfile(path):  # noqa: PTH113 (no error if too long)
                    yield path, reached

    def _consider(self, path: Path, reached: Reached) -> None:
        name = self._name(path)
        if name in self.files or _matches(_patterns().ignored, name) or not path.exists():
            return
        if reached == "named" and _reason(_patterns().earlier, name):
            return
        self.left_out.pop(name, None)
        if reason := self._refusal(path, reached) or self._take(name, self._bytes(path)):
            self.left_out[name] = reason

    def _refusal(self, path: Path, reached: Reached) -> str | None:
        name, real = self._name(path), path.resolve()
        if not real.is_relative_to(self._root):
            return "is a link out of the folder"
        if reason := _reason(_patterns().never | _patterns().earlier, name, self._name(real)):
            return reason
        if any(part.startswith(".") for part in (*PurePosixPath(name).parts, real.name) if part != ".claude"):
            return "is hidden"
        if not real.is_file():
            return "is not a regular file"
        # What a link leads to decides, so that rules/a.md cannot stand for config.json.
        loaded, suffix = _matches(_patterns().instructions, name), real.suffix.lower()
        if name == SETTINGS or suffix in _patterns().markdown:
            return None
        if suffix in _patterns().scripts or (not suffix and self._bytes(real, 2) == b"#!"):
            is_needed = reached != "listed" or name.startswith(".claude/hooks/")
            return None if is_needed else "is a script that no instruction names"
        if suffix in _patterns().plain_text and (loaded or reached == "imported"):
            return None
        return "is not Markdown or a script"

    def _take(self, name: str, data: bytes) -> str | None:
        """Returns the reason if the file's content rules it out."""
        loaded = _matches(_patterns().instructions, name)
        if is_binary(data):
            if loaded:
                raise InputError(f"{self._root / name} is not plain text. Save it again as plain text.")
            return "is not text"
        text = decode(data)
        if name == SETTINGS:
            try:
                text, dropped = portable_settings(parse_settings(text), _patterns().settings, self._root)
            except InputError as error:
                self.broken_settings = True
                return str(error)
            self.left_out |= {f"{name}#{part}": "may hold a credential" for part in dropped}
        is_script = PurePosixPath(name).suffix.lower() in _patterns().scripts or text.startswith("#!")
        if not (loaded or is_script) and len(set(_FIGURE.findall(text))) > MAX_FIGURES:
            return "holds the figures of earlier books"
        self.files[name] = portable(name, text, self._root)
        self._room -= len(data)
        self._waiting.append(name)
        return None

    def _bytes(self, path: Path, size: int | None = None) -> bytes:
        try:
            if size is None and (len(self.files) >= MAX_FILES or path.stat().st_size > self._room):
                raise InputError(
                    f"The harness {self._root} passes the limit of {MAX_FILES} files and "
                    f"{MAX_BYTES // 10**6} MB at {self._name(path)}. Move out what the agent does not need."
                )
            with path.open("rb") as file:
                return file.read(size)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    def _name(self, path: Path) -> str:
        relative = path.relative_to(self._root)
        return (relative.parent / _SPELLINGS.get(relative.name.lower(), relative.name)).as_posix()


def _mentions(name: str, text: str) -> Iterator[tuple[str, Reached]]:
    """The words of a file that may be paths. Only Markdown and plain text can import with @."""
    text, suffix = _FOLDER_VARIABLE.sub("./", text), PurePosixPath(name).suffix.lower()
    can_import = suffix in _patterns().markdown + _patterns().plain_text
    for at, typed in _PATH.findall(text):
        word = typed.replace("\\ ", " ").rstrip(".")
        if at and can_import:
            yield word, "imported"
        elif "." in word or "/" in word:
            yield word, "named"
        if word.startswith(".") and suffix in (".js", ".mjs", ".cjs", ".ts"):  # as in require("./money")
            yield word + suffix, "named"
    yield from ((word, "named") for word in _QUOTED.findall(text))
    for module, member in _PYTHON_IMPORT.findall(text):
        stem = module.replace(".", "/")
        yield from ((f"{stem}{end}.py", "named") for end in ("", "/__init__", f"/{member}"))
