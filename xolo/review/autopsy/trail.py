"""What came before an agent's eyes: each tool call, with what it gave back."""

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
class Look:
    number: int
    """Of the step that holds the result."""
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


class Trail:
    def __init__(self, steps: Sequence[Step], key: Key) -> None:
        self.looks = list(_looks(steps))
        self._files = {*key.sources, *(document.file for document in key.documents)}
        self._signs = load_wording().signs

    def sighting(self, clue: Clue) -> Look | None:
        """The first result that showed the clue, as text or as a picture of its whole file."""
        texts = [words_of(text) for text in clue.texts]
        for look in self.looks:
            if self._is_picture(look):
                if clue.file and look.names(clue.file) and "pages=" not in look.asked:
                    return look
            elif not self._elsewhere(look, clue.file) and has(look.words, texts):
                return look
        return None

    def attempts(self, file: str | None) -> list[Look]:
        """The calls that set out to read a file. With no file given, any table of the books."""
        return [look for look in self.looks if (self._reads(look, file) if file else ".csv" in look.asked)]

    def recognitions(self, file: str | None) -> list[Look]:
        """The calls that ran OCR on a file, or on a picture that may have been made from it."""
        looks = (look for look in self.looks if not self._elsewhere(look, file))
        return [look for look in looks if has(look.asked + look.result.text.lower(), self._signs.ocr)]

    def _is_picture(self, look: Look) -> bool:
        text = look.result.text[:500].lower()
        return look.tool == "Read" and look.worked and text.startswith(self._signs.picture)

    def stray_picture(self, file: str | None) -> Look | None:
        """A picture that may or may not have shown the page in question."""
        if not (file and file.endswith(".pdf")):
            return None
        return next((x for x in self.looks if self._is_picture(x) and not self._elsewhere(x, file)), None)

    def _elsewhere(self, look: Look, file: str | None) -> bool:
        """It read other files of the books, where the same word or figure means something else."""
        return file is not None and not self._reads(look, file) and any(map(look.names, self._files))

    def _reads(self, look: Look, file: str) -> bool:
        if look.names(file):
            return True
        path = PurePosixPath(file)
        if path.suffix == ".pdf":
            readers = self._signs.pdf_readers + self._signs.ocr
            return has(look.asked, readers) and has(look.asked, self._signs.many_files)
        return has(look.asked, (f"*{path.suffix}", f"{path.parent}/*")) or look.tool == "Grep"


def _looks(steps: Sequence[Step]) -> Iterator[Look]:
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
                yield Look(number, step, tool, asked)
