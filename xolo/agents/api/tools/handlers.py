"""What each tool does, once its call is permitted."""

import errno
import os
import platform
import re
import shlex
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from generator.text import decode
from xolo.agents.api.tools.calls import Action, Bash, Edit, Glob, Grep, Read, ToolError, Write
from xolo.agents.api.tools.files import Files
from xolo.agents.api.tools.globs import glob_matches
from xolo.agents.api.tools.shell import MAX_PRINTED, MAX_SHOWN, Shell
from xolo.provider.stream import Block
from xolo.text.excerpt import Excerpt

MAX_FILE = 8_000_000
"""The most bytes of a file that Read and Edit load."""
MAX_READ = 100_000
"""The most characters that one Read returns."""
MAX_PAGES_SHOWN = 10
MAX_COMMAND_SECONDS = 600
PARSING_SECONDS = 30
PARSERS = Path(__file__).with_name("sandboxed")
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp")
# These match the output of the programs in sandboxed/.
_PAGE_WITHOUT_TEXT = re.compile(r"--- page (\d+) ---\n\d+\t\(This page has no text")
_IMAGE = re.compile(r"^(image/\w+) ([A-Za-z0-9+/=]+)$", re.MULTILINE)
_GREP_MODES = {"content": "-n", "files_with_matches": "-l", "count": "-c"}


class ToolResult(NamedTuple):
    text: str
    failed: bool = False
    images: tuple[Block, ...] = ()


class Access(Protocol):
    """The limits that still apply to a call after it was permitted."""

    planning: bool
    """Nothing may be written yet."""

    def may_search(self, file: PurePosixPath) -> bool:
        """Whether a search may include this file."""


class Tools:
    def __init__(self, files: Files, shell: Shell, access: Access) -> None:
        self._files, self._shell, self._access = files, shell, access

    def run(self, call: Action) -> ToolResult:
        if isinstance(call, Bash):
            return self._bash(call)
        path = self._files.resolve(call.path if isinstance(call, Glob | Grep) else call.file_path)
        try:
            match call:
                case Read():
                    return self._read(call, path)
                case Glob():
                    return self._glob(call, path)
                case Grep():
                    return self._grep(call, path)
                case Write():
                    return self._write(path, call.content.encode())
                case Edit():
                    return self._edit(call, path)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise  # this machine's fault, which must not be scored as the agent's
            raise ToolError(f"{self._files.shown(path)}: {error.strerror}.") from error

    def _bash(self, call: Bash) -> ToolResult:
        seconds = min(call.timeout / 1000, MAX_COMMAND_SECONDS)
        output, status = self._shell.run(call.command, writable=not self._access.planning, seconds=seconds)
        if status:
            return ToolResult(f"{output.rstrip()}\nExit status {status}.".lstrip(), failed=True)
        return ToolResult(output.rstrip() or "(No output.)")

    def _read(self, call: Read, path: PurePosixPath) -> ToolResult:
        with self._files.open(path, "rb") as file:
            if path.suffix.lower() in IMAGES:
                return ToolResult(f"The image {self._files.shown(path)}.", images=self._images(path))
            if path.suffix.lower() == ".pdf":
                return self._pdf(call, path)
            size = os.fstat(file.fileno()).st_size
            data = file.read(min(size, MAX_FILE))
        text = decode(data if size <= MAX_FILE else data.rpartition(b"\n")[0] or data)
        if "\0" in text:
            raise ToolError(f"{call.file_path} is not text, a PDF or an image. Use Bash to open it.")
        rest = f"\n[Read sees only the first {MAX_FILE:,} of its {size:,} bytes. Use Bash for the rest.]"
        return ToolResult(_numbered(text, call) + (rest if size > MAX_FILE else ""))

    def _pdf(self, call: Read, path: PurePosixPath) -> ToolResult:
        """The PDF's text, with a picture of each page that has none, as Claude Code's Read gives."""
        text = _numbered(self._parsed("pdf", path), call)
        if not (bare := _PAGE_WITHOUT_TEXT.findall(text)):
            return ToolResult(text)
        name, pages = self._files.shown(path), bare[:MAX_PAGES_SHOWN]
        rest = " Use offset to see those of later pages." if len(bare) > len(pages) else ""
        heading = f"The image of each of these pages of {name} is attached: {', '.join(pages)}.{rest}"
        return ToolResult(f"{heading}\n{text}", images=self._images(path, *pages))

    def _images(self, path: PurePosixPath, *pages: str) -> tuple[Block, ...]:
        if not (printed := _IMAGE.findall(self._parsed("image", path, *pages, keep=MAX_PRINTED))):
            raise ToolError(f"{self._files.shown(path)} cannot be shown.")
        sources = ({"type": "base64", "media_type": kind, "data": data} for kind, data in printed)
        return tuple({"type": "image", "source": source} for source in sources)

    def _parsed(self, program: str, path: PurePosixPath, *pages: str, keep: int = MAX_FILE) -> str:
        source = (PARSERS / f"{program}.py").read_text(encoding="utf-8")
        command = shlex.join(["python", "-I", "-W", "ignore", "-c", source, str(path), *pages])
        output, status = self._run_sandboxed(command, keep=keep)
        if status:
            cause = output.strip().rpartition("\n")[2][:300]
            raise ToolError(f"{self._files.shown(path)} cannot be read: {cause}")
        return output

    def _glob(self, call: Glob, path: PurePosixPath) -> ToolResult:
        listing = Excerpt(MAX_SHOWN)
        listing.add("\n".join(self._matching(path, call.pattern)).encode())
        return ToolResult(listing.text() or "No file matches.")

    def _grep(self, call: Grep, path: PurePosixPath) -> ToolResult:
        """Runs grep in the sandbox, where a very slow expression can be killed."""
        if not (names := self._matching(path, call.glob)):
            return ToolResult("No file matches.")
        syntax = "-E" if platform.system() == "Darwin" else "-P"
        words = ["grep", "-H", syntax, _GREP_MODES[call.output_mode], "-e", call.pattern]
        words += ["-i"] * call.ignore_case + [f"-C{call.context}"] * bool(call.context)
        output, status = self._run_sandboxed(
            f"printf '%s\\0' {shlex.join(names)} | xargs -0 {shlex.join(words)} --"
        )
        failed = bool(status) and output.startswith("grep: ")
        return ToolResult(output.rstrip() or "No line matches.", failed)

    def _matching(self, path: PurePosixPath, pattern: str) -> list[str]:
        def parts(file: PurePosixPath) -> list[str]:
            if pattern.startswith("/"):
                return str(file).split("/")
            return list(file.relative_to(path).parts or [file.name])

        files = (file for file in self._files.under(path) if glob_matches(pattern, parts(file)))
        return [self._files.shown(file) for file in files if self._access.may_search(file)]

    def _write(self, path: PurePosixPath, data: bytes) -> ToolResult:
        with self._files.open(path, "wb") as file:
            file.write(data)
        return ToolResult(f"Wrote {self._files.shown(path)}.")

    def _edit(self, call: Edit, path: PurePosixPath) -> ToolResult:
        """Works on bytes, so that all the rest of the file stays as it was saved."""
        with self._files.open(path, "rb") as file:
            data = file.read(MAX_FILE + 1)
        old, new = call.old_string.encode(), call.new_string.encode()
        if b"\r\n" in data and b"\r" not in old + new:  # Read shows every file with Unix line ends
            old, new = old.replace(b"\n", b"\r\n"), new.replace(b"\n", b"\r\n")
        count = data.count(old)
        if len(data) + max(0, count * (len(new) - len(old))) > MAX_FILE:
            raise ToolError(f"Edit takes files of up to {MAX_FILE:,} bytes. Use Bash.")
        if old == new:
            raise ToolError("old_string and new_string are the same.")
        if count == 0:
            raise ToolError(f"old_string is not in {call.file_path}. It must match exactly, spaces included.")
        if count > 1 and not call.replace_all:
            raise ToolError(f"old_string occurs {count} times. Add text around it, or set replace_all.")
        return self._write(path, data.replace(old, new))

    def _run_sandboxed(self, command: str, keep: int = MAX_SHOWN) -> tuple[str, int]:
        return self._shell.run(
            command, writable=not self._access.planning, seconds=PARSING_SECONDS, keep=keep
        )


def _numbered(text: str, call: Read) -> str:
    if not text:
        return "(The file is empty.)"
    lines, first = text.removesuffix("\n").split("\n"), max(call.offset, 1)
    if first > len(lines):
        raise ToolError(f"The file has only {len(lines)} lines.")
    shown = "\n".join(f"{n}\t{line}" for n, line in enumerate(lines[first - 1 :][: call.limit], first))
    if len(shown) > MAX_READ:
        shown = shown[:MAX_READ].rpartition("\n")[0] or f"{shown[:MAX_READ]}[... the line goes on]"
    last = first + shown.count("\n")
    more = f"\n[Lines {first} to {last} of {len(lines)}. Use offset for more.]"
    return shown if last == len(lines) else shown + more
