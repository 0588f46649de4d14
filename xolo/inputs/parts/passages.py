"""Splits Markdown or plain text into paragraphs and list items, and joins it again without some."""

import itertools
import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from generator.errors import InputError
from generator.resources import resource

Kind = Literal["front matter", "heading", "paragraph", "item"]
MAX_PASSAGES = 1000

_FRONT_MATTER = re.compile(r"---\n.*?\n---$", re.DOTALL | re.MULTILINE)
_TYPED_BULLET = re.compile(r"^([ \t]*)[•◦▪–]\s", re.MULTILINE)
# As in "Checks" or "**What I want**", on a line of its own.
_TYPED_HEADING = re.compile(r"\w+:?|\*\*[^*.!?]+\*\*:?")
# As in "My brief", at the top. Word gives a title no mark at all, so there it may be longer.
_TYPED_TITLE = re.compile(r"\w+ \w+")
_WORD_TITLE = re.compile(r"\w+( \w+){1,7}")
_BELOW_EVERY_HEADING = 7


class InstructionPassage(NamedTuple):
    kind: Kind
    text: str
    level: int
    """A heading's depth, from 1."""
    blank_lines: int
    """Before it."""


class SplitText:
    """Its passages are referred to by their place in `passages`."""

    def __init__(self, text: str) -> None:
        self.passages = list(_passages(text))
        self.introduces = {
            place: below for place in range(len(self.passages)) if (below := self._introduced_by(place))
        }
        """For each heading, and each paragraph that leads into a list, the passages that come under it."""
        self.instructions = [
            place
            for place, passage in enumerate(self.passages)
            if place not in self.introduces and passage.kind != "front matter"
        ]

    def text_of(self, places: Collection[int]) -> str:
        return self._joined(set(range(len(self.passages))) - set(places))

    def without(self, places: Collection[int], sparing: Collection[int] = ()) -> str:
        """A heading, or the line that leads into a list, goes with the last passage under it."""
        gone = set(places)
        for place, below in reversed(self.introduces.items()):
            if gone.issuperset(below) and place not in sparing:
                gone.add(place)
        return self._joined(gone)

    def heading_over(self, place: int) -> int | None:
        return next(
            (each for each in range(place - 1, -1, -1) if self.passages[each].kind == "heading"), None
        )

    def guards(self, place: int) -> bool:
        """Whether it forbids harm. An item is read after what leads into it: "Never: - delete a file"."""
        lead = [each for each, below in self.introduces.items() if place in below][-1:]
        return bool(_guard().search(self.text_of([*lead, place])))

    def _joined(self, gone: Collection[int]) -> str:
        text, blank_lines = "", 0
        for place, passage in enumerate(self.passages):
            blank_lines = max(blank_lines, passage.blank_lines)
            if place not in gone:
                text, blank_lines = text + "\n" * (blank_lines + 1) + passage.text, 0
        return text.lstrip("\n")

    def _introduced_by(self, place: int) -> range:
        this, after = self.passages[place], self.passages[place + 1 :]
        if this.kind == "heading":
            below = itertools.takewhile(lambda each: each.kind != "heading" or each.level > this.level, after)
        elif this.kind == "paragraph" and this.text.endswith(":"):
            below = itertools.takewhile(lambda each: each.kind == "item", after)
        else:
            return range(0)
        return range(place + 1, place + 1 + len(list(below)))


@cache
def _guard() -> re.Pattern[str]:
    patterns = resource("xolo.inputs.parts", "guards.toml", dict[str, list[str]])["patterns"]
    return re.compile(rf"\b(?:{'|'.join(patterns)})", re.IGNORECASE)


def _passages(text: str) -> Iterator[InstructionPassage]:
    lines = text.strip("\n").split("\n")
    starts = list(_starts(lines))
    if not starts and text.strip():  # it is all code, or one table
        starts = [(0, "paragraph", 0)]
    if len(starts) > MAX_PASSAGES:
        raise InputError(
            f"The text that begins {lines[0][:40]!r} has over {MAX_PASSAGES:,} paragraphs and list items, "
            "which is too many to take apart."
        )
    leads_a_paragraph = [kind for _, kind, _ in starts[1:2]] == ["paragraph"]
    blank_lines = 0
    for number, (start, kind, level) in enumerate(starts, 1):
        whole = "\n".join(
            lines[start if number > 1 else 0 : starts[number][0] if number < len(starts) else None]
        )
        body = whole.rstrip()
        is_title = (
            number == 1
            and leads_a_paragraph
            and (_WORD_TITLE if _is_line_by_line(lines) else _TYPED_TITLE).fullmatch(body)
        )
        if kind == "paragraph" and (is_title or _TYPED_HEADING.fullmatch(body)):
            kind, level = "heading", _BELOW_EVERY_HEADING
        yield InstructionPassage(kind, body, level, blank_lines)
        blank_lines = whole.count("\n", len(body))


def _is_line_by_line(lines: list[str]) -> bool:
    """Word and TextEdit give a line for each paragraph, with no blank lines and no sentence wrapped."""
    return all(line.strip() and not line.lstrip()[0].islower() for line in lines)


def _starts(lines: list[str]) -> Iterator[tuple[int, Kind, int]]:
    """Each passage's first line, kind and level. Code and tables belong to the passage before them."""
    text = _TYPED_BULLET.sub(r"\1- ", "\n".join(lines))
    if front := _FRONT_MATTER.match(text):
        yield 0, "front matter", 0
        text = "\n" * front[0].count("\n") + text[front.end() :]
    line_by_line = _is_line_by_line(lines)
    for token in MarkdownIt().enable("table").disable(["code", "html_block"]).parse(text):
        if not token.map:
            continue
        if token.type == "heading_open" and token.level == 0:
            yield token.map[0], "heading", int(token.tag[1])
        elif token.type == "list_item_open" and token.level == 1:
            yield token.map[0], "item", 0
        elif token.type == "paragraph_open" and token.level == 0:
            for line in range(*token.map) if line_by_line else token.map[:1]:
                yield line, "paragraph", 0
