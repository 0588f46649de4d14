"""Markdown and plain text."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from xolo.grading.formats import structured
from xolo.grading.formats.blocks import Block, Line, check_length, table
from xolo.grading.formats.layout import Typed, depth_of, laid_out, margin

_SCRIPTS = {"python", "py", "python3", "bash", "sh", "zsh", "sql", "r", "js", "javascript"}
_STRIKING = ("<s>", "<del>", "<strike>")
_EMBEDDED_PICTURE = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]+")
_MARKUP = re.compile(r"[*`<&\\]|~~|\]\(|(?<!\w)_")
_BOLD_LINE = re.compile(r"(?:\d+[.)]\s+)?\W{0,3}(\*\*|__)(?:(?!\1).)+\1\s*(?:\([^)]*\))?:?")


@cache
def _parsers() -> tuple[MarkdownIt, MarkdownIt]:
    # Lists and rules are left to the layout reader, which forgives the indents that people really type.
    blocks = MarkdownIt("commonmark").enable("table")
    blocks.disable(["list", "code", "hr", "lheading", "html_block", "reference", "inline"])
    return blocks, MarkdownIt("commonmark").enable("strikethrough")


def read(text: str) -> Iterator[Block]:
    text = _EMBEDDED_PICTURE.sub("", text)
    check_length(len(text))  # before the whole text is parsed
    source = text.split("\n")
    tokens = iter(_parsers()[0].parse(text))
    for token in tokens:
        first = token.map[0] if token.map else 0
        if token.type == "heading_open":
            yield Block("heading", _plain(next(tokens).content), f"line {first + 1}", int(token.tag[1]))
        elif token.type == "table_open":
            yield from table(_table_lines(tokens), depth_of(source[first]))
        elif token.type == "fence":
            yield from _fenced(token, first + 1)
        elif token.type == "paragraph_open":
            lines = (" " * margin(source[first]) + next(tokens).content).split("\n")
            yield from laid_out(_typed(line, number) for number, line in enumerate(lines, first + 1))


def _table_lines(tokens: Iterator[Token]) -> Iterator[Line]:
    texts: list[str] = []
    place = ""
    for token in tokens:
        if token.type == "table_close":
            return
        if token.type == "tr_open" and token.map:
            place, texts = f"line {token.map[0] + 1}", []
        elif token.type == "inline":
            texts.append(_plain(token.content))
        elif token.type == "tr_close":
            yield Line(place, texts)


def _fenced(token: Token, first: int) -> Iterator[Block]:
    language = token.info.strip().lower()
    if language in _SCRIPTS:
        return
    if language == "json" and structured.is_json(token.content):
        yield from (block._replace(place=f"line {first}") for block in structured.read_json(token.content))
    else:
        lines = enumerate(token.content.split("\n"), first + 1)
        yield from laid_out(Typed(f"line {number}", line) for number, line in lines)


def _typed(line: str, number: int) -> Typed:
    text = line.strip()
    return Typed(f"line {number}", " " * margin(line) + _plain(text), bool(_BOLD_LINE.fullmatch(text)))


def _plain(text: str) -> str:
    """Without its markup, and without what was struck out."""
    if not _MARKUP.search(text):
        return text
    parts, struck = [], False
    for token in _parsers()[1].parseInline(text)[0].children or ():
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif token.type == "html_inline":
            struck = token.content in _STRIKING or (struck and not token.content.startswith("</"))
            parts.append("; " if token.content.startswith("<br") else "")
        elif not struck:
            parts.append(token.content)
    return "".join(parts)
