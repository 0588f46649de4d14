"""An agent's text as HTML in which no tag, link or image of its own takes effect."""

from collections.abc import Iterator, Mapping
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

Anchors = Mapping[int, str]
"""The id to give a line, by its number counted from 1, so that a quote can link to it."""

_HEADING_TAGS = {"h1": "h4", "h2": "h5"}  # below the page's own headings. Deeper ones are all h6.


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    return parser.disable(["link", "image", "autolink", "reference"])


def markdown_html(text: str, anchors: Anchors | None = None) -> Markup:
    """Markdown with its headings, lists and tables. Links, images and HTML are shown as they were typed."""
    parser, unplaced = _parser(), dict(anchors or {})
    tokens = parser.parse(text)
    for token in tokens:
        first = token.map[0] + 1 if token.map else 0
        if token.type.startswith("heading"):
            token.tag = _HEADING_TAGS.get(token.tag, "h6")
        elif token.type == "inline":
            token.children = list(_with_anchors(token.children or [], first, unplaced))
        elif token.type in ("fence", "code_block"):
            lines = plain_html(token.content, anchors, first=first + (token.type == "fence"))
            token.type, token.content = "html_block", str(lines)
    html = parser.renderer.render(tokens, parser.options, {})
    # A wide table scrolls by itself, so that the page does not.
    html = html.replace("<table>", '<div class="scroll"><table>').replace("</table>", "</table></div>")
    return Markup(f'<div class="formatted">{html}</div>')


def plain_html(text: str, anchors: Anchors | None = None, *, first: int = 1) -> Markup:
    """Text exactly as it is. `first` is the number of its first line."""
    lines = (
        Markup('<span id="{}">{}</span>').format(anchors[number], line)
        if anchors and number in anchors
        else escape(line)
        for number, line in enumerate(text.rstrip("\n").split("\n"), first)
    )
    return Markup("<pre>\n{}</pre>").format(Markup("\n").join(lines))


def _with_anchors(children: list[Token], line: int, unplaced: dict[int, str]) -> Iterator[Token]:
    """Puts an empty element at the start of each wanted line. A table's row gets it in its first cell."""

    def anchor() -> Iterator[Token]:
        if name := unplaced.pop(line, None):
            yield Token("html_inline", "", 0, content=f'<span id="{escape(name)}"></span>')

    yield from anchor()
    for child in children:
        yield child
        if child.type in ("softbreak", "hardbreak"):
            line += 1
            yield from anchor()
