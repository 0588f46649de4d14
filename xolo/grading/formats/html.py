"""HTML, read tag by tag and never as a tree, so that any number of tags may be left unclosed."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from generator.errors import InputError
from xolo.grading.formats.blocks import BOLD, Block, Line, check_length, table
from xolo.grading.formats.layout import Typed, laid_out

_UNSEEN = {"script", "style", "title", "template", "del", "s", "strike", "button", "select", "nav"}
_BOLD = {"b", "strong"}
_INLINE = _BOLD | {
    "a",
    "abbr",
    "cite",
    "code",
    "del",
    "em",
    "font",
    "i",
    "ins",
    "kbd",
    "mark",
    "q",
    "s",
    "small",
}
_INLINE |= {"span", "strike", "sub", "sup", "time", "tt", "u", "wbr"}
_EMPTY = {"br", "col", "hr", "img", "input", "link", "meta"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_LEADS = {"caption", "dt", "summary", "figcaption", "legend"}
_WIDEST_SPAN = 50
_CHUNK = 500_000  # characters, after each of which a page that is past the limits is refused

Attributes = list[tuple[str, str | None]]


def read(text: str) -> Iterator[Block]:
    # An unclosed <nav> or <s> would otherwise hide the rest of the page.
    closed = {tag.lower() for tag in re.findall(r"</(\w+)", text)}
    page = _PageReader(unseen=_UNSEEN & closed)
    for start in range(0, len(text), _CHUNK):
        page.feed(text[start : start + _CHUNK])
        check_length(sum(len(block.text) for block in page.blocks), len(page.blocks))
    page.close()
    if not any(block.text for block in page.blocks):
        raise InputError("it holds no text outside its scripts and pictures")
    return iter(page.blocks)


class _Table:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.in_cell = False
        self._texts: list[str] = []
        self._column = 0
        self._spanning: dict[int, int] = {}
        """For each column with a cell that spans rows, the number of its last line."""

    def start_row(self, place: str) -> None:
        self._texts, self.in_cell = [], False
        self.lines.append(Line(place, self._texts))

    def start_cell(self, place: str, attributes: Attributes) -> None:
        if not self.lines:
            self.start_row(place)
        while self._spanning.get(len(self._texts), 0) >= len(self.lines) > 1:
            self._texts.append("".join(self.lines[-2].texts[len(self._texts) :][:1]))
        self._column, self.in_cell = len(self._texts), True
        self._spanning[self._column] = len(self.lines) + _span(attributes, "rowspan") - 1
        self._texts += [""] * min(_span(attributes, "colspan"), _WIDEST_SPAN)

    def add(self, text: str) -> None:
        self._texts[self._column] += f" {text}"


class _PageReader(HTMLParser):
    def __init__(self, unseen: set[str]) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._unseen = unseen
        self._open: list[str] = []
        """The open tags that are not inline, the innermost last."""
        self._counts: Counter[str] = Counter()
        self._table = _Table()
        self._parts: list[str] = []
        self._line = 0
        self._bold_from: int | None = None
        self._bold = ""

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        if tag in self._unseen or self._is_hidden():
            self._push(tag)
        elif tag in _INLINE:
            self._inline(tag, opens=True)
        else:
            self._bold = ""  # bold text with more after it, such as a figure over its label, is no heading
            self._end_text()
            if tag in ("dt", "dd") and self._open[-1:] in (["dt"], ["dd"]):
                self._pop_to(self._open[-1])
            self._lay_out(tag, attrs)
            self._push(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._unseen:
            self._pop_to(tag)
        elif tag in _INLINE:
            self._inline(tag, opens=False)
        else:
            self._end_text()
            if tag in ("td", "th", "tr"):
                self._table.in_cell = False
            elif tag == "table":
                self._end_table()
            self._pop_to(tag)

    def handle_data(self, data: str) -> None:
        if not self._is_hidden():
            if not self._line and (text := data.lstrip()):
                self._line = self.getpos()[0] + data.count("\n", 0, len(data) - len(text))
            self._parts.append(data)

    def close(self) -> None:
        super().close()
        self._end_text()
        self._end_table()

    def _inline(self, tag: str, *, opens: bool) -> None:
        if tag == "span" and not self._counts["pre"]:  # badges stand side by side with no space
            self._parts.append(" ")
        elif tag in _BOLD and opens:
            self._bold_from = len(self._parts)
        elif tag in _BOLD and self._bold_from is not None:
            self._bold, self._bold_from = "".join(self._parts[self._bold_from :]), None

    def _lay_out(self, tag: str, attributes: Attributes) -> None:
        place = f"line {self.getpos()[0]}"
        if tag == "tr":
            self._table.start_row(place)
        elif tag in ("td", "th"):
            self._table.start_cell(place, attributes)
        elif (
            tag == "table" or tag in _HEADINGS
        ):  # inside a table, that one is unclosed or only frames the page
            self._end_table()

    def _end_table(self) -> None:
        self.blocks += table(self._table.lines, self._depth())
        self._table = _Table()

    def _end_text(self) -> None:
        typed, line, bold = "".join(self._parts), self._line, self._bold
        self._parts, self._line, self._bold, self._bold_from = [], 0, "", None
        if not (words := typed.split()):
            return
        if self._table.in_cell:
            self._table.add(typed)
            return
        self._end_table()
        if self._open[-1:] == ["pre"]:
            lines = enumerate(typed.lstrip("\n").split("\n"), line)
            self.blocks += laid_out(Typed(f"line {number}", text) for number, text in lines)
        else:
            self.blocks += self._blocks(" ".join(words), f"line {line}", bold=bold.split() == words)

    def _blocks(self, text: str, place: str, *, bold: bool) -> Iterator[Block]:
        tag, depth = self._open[-1] if self._open else "", self._depth()
        if tag in _HEADINGS:
            yield Block("heading", text, place, int(tag[1]))
        elif tag in _LEADS:
            yield Block("paragraph", text.rstrip(":.") + ":", place, depth)
        elif tag in ("li", "dd"):
            yield Block("item", text, place, depth)
        elif depth:
            yield Block("paragraph", text, place, depth + 1)
        elif bold and any(map(str.isalpha, text)):
            yield Block("heading", text, place, BOLD)
        else:
            yield from laid_out([Typed(place, text)])

    def _push(self, tag: str) -> None:
        if tag not in _EMPTY:
            self._open.append(tag)
            self._counts[tag] += 1

    def _pop_to(self, tag: str) -> None:
        """Closes the innermost such tag, and whatever was left open inside it."""
        while self._counts[tag]:
            self._counts[closed := self._open.pop()] -= 1
            if closed == tag:
                break

    def _is_hidden(self) -> bool:
        return any(map(self._counts.get, self._unseen))

    def _depth(self) -> int:
        return self._counts["ul"] + self._counts["ol"] + self._counts["dd"]


def _span(attributes: Attributes, name: str) -> int:
    span = dict(attributes).get(name) or ""
    return max(1, int(span[:4])) if span.isdecimal() else 1
