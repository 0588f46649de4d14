"""Keeps text from users and agents as text, wherever it is shown."""

import re
from collections.abc import Iterable

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$]")


def printable(text: str) -> str:
    """Without the characters that drive a terminal or reorder a line."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def cell(text: str) -> str:
    """For a spreadsheet, which would run anything that starts like a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def markdown(text: str) -> str:
    """For one line, or one table cell, of Markdown."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))


def markdown_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(markdown, cells))} |"


def fenced(text: str, language: str = "text") -> str:
    """A Markdown code block that nothing in the text can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{printable(text).rstrip()}\n{fence}"


def css_string(text: str) -> str:
    """A quoted string for a stylesheet. Every character is escaped, so none can end it."""
    return '"{}"'.format("".join(f"\\{ord(character):06x}" for character in printable(text)))
