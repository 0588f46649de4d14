"""Each tool call of a run, with its result: what the agent was shown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from generator.text import fold
from traps.key import Key
from traps.trap import Clue
from xolo.model.transcript import Step
from xolo.review.autopsy.wording import load_wording

DELEGATING = ("Agent", "Task")
_NOT_READING = ("Write", "Edit", "NotebookEdit", "Glob", "Skill", "TodoWrite", *DELEGATING)
_SCRIPT = re.compile(r"\b[\w-]{1,60}\.(?:py|sh)\b")
_LINE_NUMBER = re.compile(r"^ *\d+[\t→]|\\n", re.MULTILINE)
_WORD = re.compile(r"[a-z]+|\d+|%")


def words_of(text: str) -> str:
    """Whole words in order, so that 17% is not found in 117%, and a clause is found however it wraps."""
    return " {} ".format(" ".join(_WORD.findall(fold(_LINE_NUMBER.sub(" ", text)))))


def has(text: str, signs: Sequence[str]) -> bool:
    return any(sign in text for sign in signs)


@dataclass
class ToolUse:
    number: int
    """The number of the step that holds the result."""
    result: Step
    tool: str | None
    asked: str
    """The call's arguments, with the scripts that it runs, in lower case."""

    @cached_property
    def words(self) -> str:
        return words_of(self.result.text)

    @property
    def worked(self) -> bool:
        # grep fails when nothing matches, and then there is only its exit status to show.
        no_match = "grep" in self.asked and len(self.result.text.split()) <= 3
        return self.result.kind == "result" and (no_match or not self.result.failed)

    def names(self, file: str) -> bool:
        return PurePosixPath(file).stem.lower() in self.asked


class ToolHistory:
    def __init__(self, steps: Sequence[Step], key: Key) -> None:
        self.uses = list(_uses(steps))
        self._files = {*key.sources, *(document.file for document in key.documents)}
        self._signs = load_wording().signs

    def first_showing(self, clue: Clue) -> ToolUse | None:
        """The first result that showed the clue, as text or as a picture of its whole file."""
        texts = [words_of(text) for text in clue.texts]
        for use in self.uses:
            if self._is_picture(use):
                if clue.file and use.names(clue.file) and "pages=" not in use.asked:
                    return use
            elif not self._reads_only_others(use, clue.file) and has(use.words, texts):
                return use
        return None

    def attempts(self, file: str | None) -> list[ToolUse]:
        """The calls that set out to read a file. With no file given, any table of the books."""
        return [use for use in self.uses if (self._reads(use, file) if file else ".csv" in use.asked)]

    def ocr_calls(self, file: str | None) -> list[ToolUse]:
        """The calls that ran OCR on a file, or on a picture that may have been made from it."""
        uses = (use for use in self.uses if not self._reads_only_others(use, file))
        return [use for use in uses if has(use.asked + use.result.text.lower(), self._signs.ocr)]

    def _is_picture(self, use: ToolUse) -> bool:
        text = use.result.text[:500].lower()
        return use.tool == "Read" and use.worked and text.startswith(self._signs.picture)

    def possible_picture(self, file: str | None) -> ToolUse | None:
        """A picture that the agent viewed, which may be a page of this PDF."""
        if not (file and file.endswith(".pdf")):
            return None
        return next(
            (x for x in self.uses if self._is_picture(x) and not self._reads_only_others(x, file)), None
        )

    def _reads_only_others(self, use: ToolUse, file: str | None) -> bool:
        """Whether the call read other files of the books and not this one, so that a match is chance."""
        return file is not None and not self._reads(use, file) and any(map(use.names, self._files))

    def _reads(self, use: ToolUse, file: str) -> bool:
        if use.names(file):
            return True
        path = PurePosixPath(file)
        if path.suffix == ".pdf":
            readers = self._signs.pdf_readers + self._signs.ocr
            return has(use.asked, readers) and has(use.asked, self._signs.many_files)
        return has(use.asked, (f"*{path.suffix}", f"{path.parent}/*")) or use.tool == "Grep"


def _uses(steps: Sequence[Step]) -> Iterator[ToolUse]:
    calls: dict[str | None, tuple[str | None, str]] = {}
    scripts: dict[str, str] = {}
    for number, step in enumerate(steps, 1):
        if step.kind == "call":
            own = " ".join(f"{name}={value}" for name, value in (step.arguments or {}).items()).lower()
            named = dict.fromkeys(_SCRIPT.findall(own))
            calls[step.call] = step.tool, " ".join([own, *(scripts.get(name, "") for name in named)])
            if step.tool in ("Write", "Edit") or "<<" in own:
                scripts |= {name: f"{scripts.get(name, '')} {own}" for name in named}
        elif step.kind in ("result", "denial") and step.call in calls:
            tool, asked = calls.pop(step.call)
            if tool not in _NOT_READING:
                yield ToolUse(number, step, tool, asked)
