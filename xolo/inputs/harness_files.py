"""Picks a harness out of any folder: its instruction files and what they need, never its books or secrets."""

import os
import re
from collections import deque
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
from pathspec import GitIgnoreSpec

from generator.errors import InputError
from generator.resources import resource
from generator.text import decode
from xolo.files.plain_text import is_binary
from xolo.inputs.portable import portable

MAX_FILES = 500
MAX_BYTES = 5_000_000
# A report or a ledger is full of amounts and ids; a template or a worked example has a few.
MAX_FIGURES = 7

_FIGURE = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:,\d{3})+|\d{3,}(?=\.\d\d\b)|[A-Z]{1,4}-?\d{3,})")
_PATH = re.compile(r"(@?)((?:[\w./-]|\\ )+)")
_QUOTED = re.compile(r"""["'`(](?=([^"'`()\n]+\.\w+)["'`)])""")
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from|import) +\.?([\w.]+)(?: +import +(\w+))?", re.MULTILINE)
_FOLDER_VARIABLE = re.compile(r"""\$\{?CLAUDE_(?:PROJECT|SKILL)_DIR\}?\\?"?/""")
# A Mac finds these whatever their case, and the sandbox does not.
_SPELLINGS = {name.lower(): name for name in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "SKILL.md")}


class _Patterns(msgspec.Struct):
    instructions: list[str]
    folders: list[str]
    scripts: list[str]
    notes: list[str]
    assets: list[str]
    ignored: list[str]
    never: dict[str, list[str]]


@cache
def _patterns() -> _Patterns:
    return resource("xolo.inputs", "harness_files.toml", _Patterns)


@cache
def _compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(patterns)


def _matches(patterns: list[str], name: str) -> bool:
    return _compiled(tuple(patterns)).match_file(name.lower())


class HarnessCollector:
    def __init__(self, folder: Path) -> None:
        self.files: dict[str, bytes] = {}
        self.left_out: dict[str, str] = {}
        self._root = folder.resolve()
        self._room = MAX_BYTES
        self._seen: set[str] = set()
        self._waiting: deque[str] = deque()
        for path in self._standard_files():
            self._consider(path)
        while self._waiting:
            for path in self._needed_by(self._waiting.popleft()):
                self._consider(path)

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

    def _needed_by(self, name: str) -> Iterator[Path]:
        """The files that a text imports with @, and the scripts and notes that it names."""
        text = _FOLDER_VARIABLE.sub("./", decode(self.files[name]))
        named = [(bool(at), word.replace("\\ ", " ").rstrip(".")) for at, word in _PATH.findall(text)]
        named += [(False, word) for word in _QUOTED.findall(text)]
        if name.endswith(".py"):
            for module, member in _PYTHON_IMPORT.findall(text):
                stem = module.replace(".", "/")
                named += [(False, f"{stem}{end}.py") for end in ("", "/__init__", f"/{member}")]
        wanted = _patterns().scripts + _patterns().notes
        for imported, word in dict.fromkeys(named):
            bare_command = word.startswith("./") and not Path(word).suffix
            if imported or bare_command or ("." in word and _matches(wanted, word)):
                for base in ((self._root / name).parent, self._root):
                    path = Path(os.path.normpath(base / word))
                    if path.is_relative_to(self._root) and os.path.isfile(path):  # noqa: PTH113 (no error if too long)
                        yield path

    def _consider(self, path: Path) -> None:
        name = self._name(path)
        if name in self._seen or _matches(_patterns().ignored, name) or not path.exists():
            return
        self._seen.add(name)
        if reason := self._forbidden(path):
            self.left_out[name] = reason
        elif path.is_file():
            self._take(name, self._bytes(path))

    def _forbidden(self, path: Path) -> str | None:
        real = path.resolve()
        if not real.is_relative_to(self._root):
            return "is a link out of the folder"
        for reason, patterns in _patterns().never.items():
            if _matches(patterns, self._name(path)) or _matches(patterns, self._name(real)):
                return reason
        return None

    def _take(self, name: str, data: bytes) -> None:
        is_instruction = _matches(_patterns().instructions, name)
        if is_binary(data):
            if is_instruction:
                raise InputError(f"{self._root / name} is not plain text. Save it again as plain text.")
            if not _matches(_patterns().assets, name):
                self.left_out[name] = "is not text"
                return
        else:
            text = decode(data)
            if not (is_instruction or _matches(_patterns().scripts, name)) and _is_full_of_figures(text):
                self.left_out[name] = "holds the figures of earlier books"
                return
            data = portable(name, text, self._root)
            self._waiting.append(name)
        self.files[name] = data
        self._room -= len(data)

    def _bytes(self, path: Path) -> bytes:
        try:
            if len(self.files) >= MAX_FILES or path.stat().st_size > self._room:
                raise InputError(
                    f"The harness {self._root} passes the limit of {MAX_FILES} files and "
                    f"{MAX_BYTES // 10**6} MB at {self._name(path)}. Move out what the agent does not need."
                )
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    def _name(self, path: Path) -> str:
        relative = path.relative_to(self._root)
        return (relative.parent / _SPELLINGS.get(relative.name.lower(), relative.name)).as_posix()


def _is_full_of_figures(text: str) -> bool:
    return len(set(_FIGURE.findall(text))) > MAX_FIGURES
